package dev.pools.engine.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@Tag("java21")
class AsyncStageReaderTest {

    @Test
    void theStreamReadsStagesOnEveryJava() {
        assertThat(AsyncStageReader.works(new StageStreams()::read)).isTrue();
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_23)
    void theOffsetsReadThemWhereTheJvmDoesNotWarn() {
        assertThat(AsyncStageReader.works(new StageOffsets()::read)).isTrue();
    }

    @Test
    void aWayThatMixesUpTheFuturesFailsTheSelfTest() {
        assertThat(AsyncStageReader.works(task -> {
                    AsyncStage stage = new StageStreams().read(task);
                    return stage.sources().isEmpty()
                            ? stage
                            : new AsyncStage(stage.type(), stage.sources().get(0), stage.sources(), stage.function());
                }))
                .isFalse();
    }
}
