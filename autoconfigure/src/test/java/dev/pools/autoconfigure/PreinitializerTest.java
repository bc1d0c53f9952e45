package dev.pools.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.PoolRegistry;
import dev.pools.control.TestApplications;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class PreinitializerTest {

    /** At start-up a failure would go unseen, and only cost time. */
    @Test
    void theSampleIsMadeAndLeavesNoThreadAndNoWordInTheLog(CapturedOutput output) throws Exception {
        ThreadGroup group = new ThreadGroup("sample");
        FutureTask<Void> sample = new FutureTask<>(() -> Preinitializer.Sample.make(true), null);

        new Thread(group, sample).start();

        sample.get();
        await().atMost(Duration.ofMinutes(1)).until(() -> group.activeCount() == 0);
        assertThat(output).doesNotContain("a-pool", "'adopted'");
    }

    @Test
    void theApplicationSeesNothingOfIt() {
        try (ConfigurableApplicationContext context = TestApplications.of().run()) {
            assertThat(context.getBean(PoolRegistry.class).names()).isEmpty();
            assertThat(context.getBeansOfType(Runnable.class)).isEmpty();
        }
    }
}
