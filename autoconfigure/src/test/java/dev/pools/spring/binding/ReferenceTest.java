package dev.pools.spring.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.settings.SettingValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Keeps the manual and the IDE's help in step with the code. */
class ReferenceTest {

    private static final String DEFAULTS = "pools.defaults.";

    private final PoolSettings builtIn = Configured.pool("", "");

    @Test
    void theManualListsEveryKeyWithItsDefaultAndWhetherItIsLive() throws IOException {
        List<List<String>> rows = Files.readAllLines(Path.of("../docs/configuration.md")).stream()
                .dropWhile(line -> !line.startsWith("| Key | Default | Live |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> Arrays.stream(line.split("\\|"))
                        .skip(1)
                        .map(String::strip)
                        .toList())
                .toList();

        assertThat(rows.stream().map(row -> row.get(0)))
                .containsExactlyElementsOf(
                        Setting.all().stream().map(key -> "`" + key + "`").toList());
        for (int index = 0; index < rows.size(); index++) {
            Setting<?> setting = Setting.all().get(index);
            List<String> row = rows.get(index);
            assertThat(row.get(2)).as("%s is live", setting).isEqualTo(setting.isLive() ? "yes" : "");
            assertThat(row.get(1).isEmpty()).as("%s has no default", setting).isEqualTo(!builtIn.has(setting));
            if (row.get(1).matches("`[^`<]+`") && setting != Setting.MAX_SIZE) {
                assertIsTheDefault(setting, row.get(1).replace("`", ""));
            }
            if (setting.type().isEnum()) {
                for (Object choice : setting.type().getEnumConstants()) {
                    assertThat(String.join(" ", row)).contains("`" + choice + "`");
                }
            }
        }
    }

    @Test
    void theIdeKnowsEveryKeyWithItsTypeAndDefault() throws IOException {
        Map<String, JsonNode> metadata = metadata();

        assertThat(metadata.keySet().stream().filter(name -> name.startsWith(DEFAULTS)))
                .containsExactlyInAnyOrderElementsOf(
                        Setting.all().stream().map(key -> DEFAULTS + key).toList());
        for (Setting<?> setting : Setting.all()) {
            JsonNode property = metadata.get(DEFAULTS + setting);
            assertThat(property.get("type").asText()).isEqualTo(setting.type().getName());
            if (property.has("defaultValue")) {
                assertIsTheDefault(setting, property.get("defaultValue").asText());
            }
        }
        assertThat(metadata.get("pools").get("type").asText()).endsWith(PoolProperties.class.getName() + ">");
    }

    @Test
    void everyPropertyOfOursHasHelp() throws IOException {
        assertThat(metadata())
                .containsKey("management.pools.default-executor")
                .allSatisfy((name, property) -> assertThat(
                                property.path("description").asText())
                        .as(name)
                        .isNotBlank());
    }

    private void assertIsTheDefault(Setting<?> setting, String text) {
        assertThat(SettingValues.parse(setting, text)).isEqualTo(builtIn.only(setting::equals));
    }

    private static Map<String, JsonNode> metadata() throws IOException {
        Path file = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
        Map<String, JsonNode> byName = new TreeMap<>();
        for (JsonNode property : new ObjectMapper().readTree(file.toFile()).get("properties")) {
            byName.put(property.get("name").asText(), property);
        }
        return byName;
    }
}
