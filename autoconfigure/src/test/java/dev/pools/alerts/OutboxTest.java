package dev.pools.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Finding;
import dev.pools.PoolEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutboxTest {

    private static final Finding SATURATED = new Finding(Finding.Kind.SATURATED, Instant.EPOCH, "Behind.", "Grow.");
    private static final PoolEvent OPENED = new PoolEvent.FindingOpened("orders", SATURATED);
    private static final PoolEvent CLOSED = new PoolEvent.FindingClosed("orders", SATURATED);

    private final Outbox outbox = new Outbox(Duration.ofMinutes(2));

    @Test
    void announcesAFindingAndItsEndAtOnce() {
        outbox.add(OPENED);
        assertThat(dueAt(0)).containsExactly("Pool 'orders' saturated: Behind. Grow.");
        outbox.add(CLOSED);
        assertThat(dueAt(1)).containsExactly("Pool 'orders' saturated: cleared.");
        assertThat(dueAt(1000)).isEmpty();
    }

    @Test
    void countsAFlappingFindingUntilTheQuietPeriodEnds() {
        outbox.add(OPENED);
        dueAt(0);
        outbox.add(CLOSED);
        dueAt(10);
        for (int second = 20; second < 120; second += 20) {
            outbox.add(OPENED);
            assertThat(dueAt(second)).isEmpty();
            outbox.add(CLOSED);
            assertThat(dueAt(second + 10)).isEmpty();
        }
        outbox.add(OPENED);

        assertThat(dueAt(120))
                .containsExactly("Pool 'orders' saturated: Behind. Grow. Times opened since the last message: 6.");
    }

    @Test
    void reportsAFindingThatCameAndWentBetweenTwoMessages() {
        outbox.add(OPENED);
        outbox.add(CLOSED);

        assertThat(dueAt(0)).singleElement().asString().contains("cleared", "Times opened since the last message: 1.");
    }

    @Test
    void oneTopicsQuietPeriodHoldsBackNoOther() {
        outbox.add(OPENED);
        dueAt(0);
        outbox.add(new PoolEvent.FindingOpened("mail", SATURATED));
        outbox.add(new PoolEvent.FindingOpened("orders", new Finding(Finding.Kind.STALLED, Instant.EPOCH, "A.", "B.")));

        assertThat(dueAt(1)).containsExactly("Pool 'orders' stalled: A. B.", "Pool 'mail' saturated: Behind. Grow.");
    }

    @Test
    void aNewDiagnosisDoesNotWaitForTheQuietPeriod() {
        outbox.add(OPENED);
        dueAt(0);

        outbox.add(new PoolEvent.FindingOpened(
                "orders", new Finding(Finding.Kind.SATURATED, Instant.EPOCH, "Slow.", "Look.")));

        assertThat(dueAt(15)).containsExactly("Pool 'orders' saturated, new diagnosis: Slow. Look.");
    }

    @Test
    void whatHappensDuringAFailedSendReplacesWhatFailed() {
        outbox.add(OPENED);
        outbox.takeDue(0);
        outbox.add(CLOSED);
        outbox.putBack();

        assertThat(dueAt(15)).singleElement().asString().contains("cleared", "Times opened since the last message: 1.");
    }

    private List<String> dueAt(int second) {
        List<Alert> due = outbox.takeDue(second * 1_000_000_000L);
        outbox.delivered(second * 1_000_000_000L);
        return due.stream().map(Alert::text).toList();
    }
}
