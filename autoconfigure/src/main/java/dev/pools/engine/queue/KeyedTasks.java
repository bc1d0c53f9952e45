package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ordered execution. One task of a key at a time has that key's <em>turn</em>, and is queued and run like any other. The
 * later ones wait in the key's line, each in a reserved place. So a slow key occupies one worker and no more.
 */
public final class KeyedTasks<N extends Node> {

    /** The application's key. Its hash is kept, so that a key that is changed later still leaves nothing behind. */
    public record Key(Object value, int hash) {
        public Key(Object value) {
            this(value, value.hashCode());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && hash == key.hash && Objects.equals(value, key.value);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** The tasks that wait behind the one with a key's turn. It exists for as long as some task has that turn. */
    private final class Line extends Node {
        final Key key;
        int length;

        /** Made for the second task, since most keys have one at a time. */
        @Nullable
        NodeList<N> waiting;

        Line(Key key) {
            this.key = key;
        }

        @Nullable
        N first() {
            return waiting == null ? null : waiting.first();
        }
    }

    private final FifoQueue<N> places;
    private final Consumer<N> ready;
    private final Map<Key, Line> byKey = new HashMap<>();

    /** Its lock guards this whole object. More locks would gain nothing, since every place is counted under one. */
    private final LockedList<Line> lines = new LockedList<>();

    private volatile boolean used;

    /** A task that gets its turn is passed, with its place, to {@code ready}, which must not fail. */
    public KeyedTasks(FifoQueue<N> places, Consumer<N> ready) {
        this.places = places;
        this.ready = ready;
    }

    /** Returns whether a task has its key's turn, and so must be run or {@linkplain #passTurn pass it on}. */
    public static boolean hasTurn(Node node) {
        return node.turn != null;
    }

    /**
     * Gives a task its key's turn if that is free, and otherwise puts it in the key's line.
     *
     * @param limit the most places that may be taken in the queue
     * @param shared whether other keys could use the room that this one leaves
     * @param longest the most tasks that may wait in the line
     */
    public Entered enter(N node, Key key, int limit, boolean shared, long longest) {
        lines.lockWithBackOff();
        try {
            Line line = byKey.get(key);
            if (line == null) {
                node.turn = open(key);
                return Entered.WITH_TURN;
            }
            if (line.length >= longest) {
                return Entered.LINE_TOO_LONG;
            }
            if (line.waiting == null) {
                line.waiting = new NodeList<>();
            }
            if (!places.reserveShared(limit, shared ? line.length : 0)) {
                return Entered.NO_ROOM;
            }
            node.holder = line;
            line.waiting.addLast(node);
            line.length++;
            return Entered.IN_LINE;
        } finally {
            lines.unlock();
        }
    }

    /** What became of a task that came with a key. */
    public enum Entered {
        WITH_TURN,
        IN_LINE,
        LINE_TOO_LONG,
        NO_ROOM
    }

    private Line open(Key key) {
        Line line = new Line(key);
        if (!used) {
            used = true;
        }
        try {
            byKey.put(key, line);
        } catch (OutOfMemoryError e) {
            // A map adds first and grows afterwards.
            byKey.remove(key);
            throw e;
        }
        lines.addLast(line);
        return line;
    }

    /**
     * Ends a task's turn, if it has one, and gives it to the next in line.
     *
     * @param toCaller whether to return that task, out of the queue, and not to make it ready
     */
    public @Nullable N passTurn(N node, boolean toCaller) {
        Line line = lineIn(node.turn);
        if (line == null) {
            return null;
        }
        lines.lockWithBackOff();
        try {
            if (node.turn == null) {
                return null;
            }
            N next = line.first();
            if (next == null) {
                byKey.remove(line.key);
                lines.remove(line);
                node.turn = null;
                return null;
            }
            node.turn = null;
            next.turn = line;
            // It names the line as its holder until the next queue has it, so that a removal waits for this lock.
            requireNonNull(line.waiting).remove(next);
            line.length--;
            if (toCaller) {
                next.holder = null;
                places.release();
                return next;
            }
            ready.accept(next);
            return null;
        } finally {
            lines.unlock();
        }
    }

    /** Returns the oldest task that waits behind a key. */
    public @Nullable N firstInLine(Key key) {
        lines.lock();
        try {
            Line line = byKey.get(key);
            return line == null ? null : line.first();
        } finally {
            lines.unlock();
        }
    }

    /** Removes a task from its line and frees its place, if it is still there. */
    public boolean remove(N node) {
        Line line = lineIn(node.holder);
        if (line == null) {
            return false;
        }
        lines.lock();
        try {
            boolean here = node.holder == line;
            if (here) {
                unlink(node, line);
                places.release();
            }
            return here;
        } finally {
            lines.unlock();
        }
    }

    private void unlink(N node, Line line) {
        requireNonNull(line.waiting).remove(node);
        line.length--;
        node.holder = null;
    }

    @SuppressWarnings("unchecked") // A node is only ever in the lines of one queue.
    private @Nullable Line lineIn(@Nullable Object holder) {
        return holder instanceof KeyedTasks<?>.Line ? (Line) holder : null;
    }

    /** Returns whether any task has ever come with a key. */
    public boolean isUsed() {
        return used;
    }

    /** Shows the waiting tasks to a picker, each line in its order, and moves those that it takes to a list. */
    public void scan(Picker<N> picker, NodeList<N> taken) {
        lines.lock();
        try {
            for (Line line = lines.first(); line != null; line = lines.after(line)) {
                scan(line, picker, taken);
            }
        } finally {
            lines.unlock();
        }
    }

    private void scan(Line line, Picker<N> picker, NodeList<N> taken) {
        for (N node = line.first(); node != null && !picker.stopsAt(node); ) {
            N next = requireNonNull(line.waiting).after(node);
            if (picker.takes(node)) {
                unlink(node, line);
                places.release();
                taken.addLast(node);
            }
            node = next;
        }
    }
}
