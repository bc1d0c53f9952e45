package dev.pools;

import java.time.Duration;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * A pool, with something said about the tasks that go through it. Views combine, hold nothing, and are cheap enough to
 * make for one task:
 *
 * <pre>{@code
 * supplyAsync(() -> price(item), search.named("quote").forTenant(id).within(Duration.ofMillis(100)));
 * }</pre>
 */
public interface PoolView extends AsyncTaskExecutor {

    /** Returns a view whose tasks have this name, in place of the one that the pool would work out. */
    PoolView named(String name);

    /** Returns a view whose tasks belong to this tenant, which is known by its {@code toString}. */
    PoolView forTenant(Object tenant);

    /**
     * Returns a view whose tasks are worth finishing only within this time of their submission, in place of the pool's
     * {@code deadline}. The pool refuses a task that it cannot finish in time, and so every task if the time is not above
     * zero.
     */
    PoolView within(Duration deadline);

    /**
     * Returns a view whose tasks start before those of a lower priority, and are refused after them. The default is 0.
     *
     * @throws IllegalStateException on a pool of type {@code single}, whose order is strict
     */
    PoolView withPriority(int priority);

    /**
     * Returns a view whose tasks run one at a time, in the order submitted, together with those of every view with an
     * equal key. Other keys run in parallel.
     */
    PoolView ordered(Object key);
}
