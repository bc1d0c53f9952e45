package dev.pools.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pools.PoolChange;
import dev.pools.control.TestRegistry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A change as HTTP and JMX both read it, and the note in the reply. */
class ChangeFormTest {

    @RegisterExtension
    final TestRegistry test = new TestRegistry();

    @ParameterizedTest
    @ValueSource(strings = {"deadline", "runTimeout", "queueTimeout", "blockTimeout", "stuckAfter"})
    void aTimeOutNeedsAUnit(String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ChangeForm.read(Map.of(key, "250"), null))
                .withMessageContaining("write 250ms for milliseconds or 250s for seconds");
    }

    @Test
    void theNoteSaysWhenTheChangeEnds() {
        test.configure("p.core-size=2");

        assertThat(notesOn(Map.of("coreSize", "4", "ttl", "30m")))
                .contains("is undone at 2026-01-01T00:30:00Z.")
                .doesNotContain("restart");
        assertThat(notesOn(Map.of("coreSize", "5", "ttl", ""))).contains("is undone at 2026-01-01T00:30:00Z.");
        assertThat(notesOn(Map.of("ttl", "3600"))).contains("is undone at 2026-01-01T01:00:00Z.");
        assertThat(notesOn(Map.of("deadline", "1s")))
                .contains("undone at 2026-01-01T01:00:00Z [core-size, max-size], and lost at a restart [deadline].");
        assertThat(notesOn(Map.of("ttl", "off"))).contains("is lost at a restart.");
    }

    private String notesOn(Map<String, String> fields) {
        PoolChange change = test.registry.change("p", ChangeForm.read(fields, null));
        return ChangeJson.override(change, test.registry.snapshot("p"))
                .body()
                .get("notes")
                .toString();
    }
}
