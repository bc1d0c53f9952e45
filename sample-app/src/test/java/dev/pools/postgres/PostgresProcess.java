package dev.pools.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Debian's PostgreSQL, with an empty database of its own on a free loopback port. */
final class PostgresProcess implements AutoCloseable {

    /** The server refuses to run as root. */
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final Path programs;
    private final Path directory = Files.createTempDirectory("pools-postgres");
    private final int port;

    PostgresProcess() throws IOException {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"));
                ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
            port = free.getLocalPort();
        }
        if (AS_ROOT) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        run("initdb", "--pgdata=data", "--username=pools", "--auth=trust", "--no-sync");
        String options = "-c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c port=" + port;
        run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options=" + options);
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=pools";
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(AS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as("%s:%n%s", command, output)
                .isZero();
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
        FileSystemUtils.deleteRecursively(directory);
    }
}
