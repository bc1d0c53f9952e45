package dev.pools.engine.queue;

import org.jspecify.annotations.Nullable;

/** A doubly linked list of nodes, each of which is in one list at most. Not thread-safe. It is padded, because it
 * is written for every task, while what lies beside it may be read for every task on another core. */
@SuppressWarnings("unchecked") // Only an N is ever linked in.
public class NodeList<N extends Node> extends Padding {

    private @Nullable Node first;
    private @Nullable Node last;

    public final boolean isEmpty() {
        return first == null;
    }

    public final @Nullable N first() {
        return (N) first;
    }

    public final @Nullable N after(N node) {
        return (N) node.next;
    }

    /** Returns whether a node, which must be in this list or in none, is in it. */
    @SuppressWarnings("ReferenceEquality")
    public final boolean contains(N node) {
        return node == first || node.previous != null;
    }

    public final void addFirst(N node) {
        Node second = first;
        if (second == null) {
            last = node;
        } else {
            second.previous = node;
            node.next = second;
        }
        first = node;
    }

    public final void addLast(N node) {
        Node before = last;
        if (before == null) {
            first = node;
        } else {
            before.next = node;
            node.previous = before;
        }
        last = node;
    }

    public final @Nullable N poll() {
        N node = first();
        if (node != null) {
            remove(node);
        }
        return node;
    }

    /** Unlinks a node that is in this list. */
    public final void remove(N node) {
        Node before = node.previous;
        Node after = node.next;
        if (before == null) {
            first = after;
        } else {
            before.next = after;
            node.previous = null;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
            node.next = null;
        }
    }

    /** Moves all of another list's nodes to the end of this one, in constant time. */
    public final void takeAll(NodeList<N> other) {
        Node head = other.first;
        if (head != null) {
            addLast((N) head);
            last = other.last;
            other.first = null;
            other.last = null;
        }
    }
}
