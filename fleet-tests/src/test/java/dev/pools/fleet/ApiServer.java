package dev.pools.fleet;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** A real Kubernetes API server and its etcd on loopback, with RBAC and no kubelet. */
final class ApiServer implements AutoCloseable {

    /** Signs in as the service account {@code shop} of the namespace {@code default}, which has no rights at first. */
    final String shopToken = UUID.randomUUID().toString();

    final String url;
    final KubernetesClient administrator;

    private final String administratorToken = UUID.randomUUID().toString();
    private final List<Process> processes = new ArrayList<>();
    private final Path programs;
    private final Path directory;

    ApiServer(Path programs, Path directory) throws IOException {
        this.programs = programs;
        this.directory = directory;
        url = "https://127.0.0.1:" + freePort();
        administrator = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl(url)
                        .withOauthToken(administratorToken)
                        .withTrustCerts()
                        .withNamespace("default")
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .build();
    }

    void start() throws IOException, GeneralSecurityException {
        String etcd = "http://127.0.0.1:" + freePort();
        run(
                "etcd",
                "--data-dir=" + directory.resolve("etcd"),
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=http://127.0.0.1:" + freePort());
        Path tokens = Files.write(
                directory.resolve("tokens.csv"),
                List.of(
                        administratorToken + ",admin,1,system:masters",
                        shopToken + ",system:serviceaccount:default:shop,2"));
        Path key = Files.writeString(directory.resolve("key.pem"), newPrivateKey());
        run(
                "kube-apiserver",
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + url.substring(url.lastIndexOf(':') + 1),
                "--cert-dir=" + directory,
                "--token-auth-file=" + tokens,
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=" + url,
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key);
        await().atMost(3, MINUTES)
                .failFast(
                        "A server ended; see target/*.log",
                        () -> !processes.stream().allMatch(Process::isAlive))
                .ignoreExceptions()
                .until(() -> "ok".equals(administrator.raw("/readyz"))
                        && administrator.namespaces().withName("default").get() != null);
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(programs.resolve(program).toString()));
        command.addAll(List.of(arguments));
        processes.add(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", program + ".log").toFile())
                .start());
    }

    private static String newPrivateKey() throws GeneralSecurityException {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        return "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(key)
                + "\n-----END PRIVATE KEY-----\n";
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void close() {
        administrator.close();
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
