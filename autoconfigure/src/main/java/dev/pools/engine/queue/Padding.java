package dev.pools.engine.queue;

/** Keeps a subclass's fields off the cache line of whichever object lies before it in memory. */
public abstract class Padding {

    // The int fills the gap after the header, into which the JVM would move a field of the subclass.
    int pad;
    long pad0, pad1, pad2, pad3, pad4, pad5, pad6;
}
