package dev.pools.engine.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AsyncStageReaderTest {

    @Test
    void theStreamReadsStages() {
        assertThat(AsyncStageReader.works(new StageStreams()::read)).isTrue();
    }

    @Test
    void theFieldWritersReadThemToo() {
        assertThat(AsyncStageReader.works(new StageFields()::read)).isTrue();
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
