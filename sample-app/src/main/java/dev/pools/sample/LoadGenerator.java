package dev.pools.sample;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Plays the customers, who arrive at random and do not wait for each other. It stops before the pools drain. */
@Component
class LoadGenerator implements SmartLifecycle {

    private static final long IDLE_NANOS = SECONDS.toNanos(1) / 10;
    private static final List<String> SHOPS = List.of("bikes", "books", "plants", "shoes", "toys");

    private final Thread customers = new Thread(this::placeOrders, "customers");
    private final OrderService service;
    private final Downstream downstream;

    private volatile Load load = Load.OFF;
    private volatile boolean running;

    LoadGenerator(OrderService service, Downstream downstream, @Value("${sample.load}") Load load) {
        this.service = service;
        this.downstream = downstream;
        switchTo(load);
    }

    Load load() {
        return load;
    }

    /** Once this returns, no order is placed at the old rate. */
    final synchronized void switchTo(Load next) {
        load = next;
        downstream.slowDownBy(next.slowdown);
    }

    @Override
    public void start() {
        running = true;
        customers.start();
    }

    @Override
    public void stop() {
        switchTo(Load.OFF);
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    private void placeOrders() {
        long due = System.nanoTime();
        while (running) {
            due += placeOrder();
            LockSupport.parkNanos(due - System.nanoTime());
        }
    }

    private String nextShop() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        boolean inBulk = load == Load.HOG && random.nextInt(load.ordersPerSecond) >= Load.CALM.ordersPerSecond;
        return SHOPS.get(inBulk ? 0 : random.nextInt(SHOPS.size()));
    }

    /** Returns the nanoseconds until the next one. */
    private synchronized long placeOrder() {
        if (load == Load.OFF) {
            return IDLE_NANOS;
        }
        try (MDC.MDCCloseable _ = MDC.putCloseable("shop", nextShop())) {
            service.place(false);
        }
        return (long) (ThreadLocalRandom.current().nextExponential() * SECONDS.toNanos(1) / load.ordersPerSecond);
    }
}
