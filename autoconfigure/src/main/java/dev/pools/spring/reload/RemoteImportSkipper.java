package dev.pools.spring.reload;

import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.context.config.ConfigData;
import org.springframework.boot.context.config.ConfigDataLoader;
import org.springframework.boot.context.config.ConfigDataLoaderContext;
import org.springframework.boot.context.config.ConfigDataLocation;
import org.springframework.boot.context.config.ConfigDataLocationResolver;
import org.springframework.boot.context.config.ConfigDataLocationResolverContext;
import org.springframework.boot.context.config.ConfigDataResource;
import org.springframework.core.Ordered;

/**
 * While {@link ConfigFiles} reads the files again, loads imports such as {@code zookeeper:} as empty. Their own loaders
 * would open a new connection each time, which nobody would close. It plays no part at start-up.
 */
final class RemoteImportSkipper
        implements ConfigDataLocationResolver<RemoteImportSkipper.Skipped>,
                ConfigDataLoader<RemoteImportSkipper.Skipped>,
                Ordered {

    static final String SWITCH = "dev.pools.rereading-files";

    /** Any prefix but those of files. One letter alone is a Windows drive. */
    private static final Pattern REMOTE =
            Pattern.compile("(?!file:|classpath\\*?:|configtree:|resource:)[\\w.+-]{2,}:");

    @Override
    public boolean isResolvable(ConfigDataLocationResolverContext context, ConfigDataLocation location) {
        return REMOTE.matcher(location.getValue()).lookingAt()
                && context.getBinder().bind(SWITCH, Boolean.class).orElse(false);
    }

    @Override
    public List<Skipped> resolve(ConfigDataLocationResolverContext context, ConfigDataLocation location) {
        return List.of(new Skipped());
    }

    @Override
    public ConfigData load(ConfigDataLoaderContext context, Skipped resource) {
        return ConfigData.EMPTY;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    static final class Skipped extends ConfigDataResource {}
}
