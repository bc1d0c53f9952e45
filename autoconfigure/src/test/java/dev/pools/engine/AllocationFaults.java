package dev.pools.engine;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Loads a copy of the engine in which every step that allocates can be made to throw {@link OutOfMemoryError}: each
 * {@code new}, each lambda that captures, each string literal (which is made at its first use), and each call of a JDK method that is known to allocate.
 */
public final class AllocationFaults extends ClassLoader {

    private static final Pattern ALLOCATING = Pattern.compile(
            "java/util/\\w*(Map|List|Set|Arrays)\\.(add|put|merge|computeIfAbsent|copyOf|of|stream|iterator)"
                    + "|java/util/concurrent/ConcurrentHashMap\\.put"
                    + "|java/util/concurrent/CompletableFuture\\.(complete|completeExceptionally|cancel|handle)"
                    + "|java/lang/(Thread\\.(start|getStackTrace)|ThreadLocal\\.set|StringBuilder\\.toString)");

    private static final Map<String, AtomicInteger> PASSES = new ConcurrentHashMap<>();
    private static volatile boolean watching;
    private static volatile String trigger = "";
    private static volatile int triggerPass;
    private static volatile long outageNanos;
    private static volatile long outageEnd;

    AllocationFaults() {
        super(AllocationFaults.class.getClassLoader());
    }

    /** Has the heap run full when a step is reached for the given time, and stay so for a while. */
    public static void failFrom(String step, int pass, Duration outage) {
        PASSES.clear();
        trigger = step;
        triggerPass = pass;
        outageNanos = outage.toNanos();
        outageEnd = System.nanoTime();
        watching = true;
    }

    /** Ends the faults, and returns how often each step was reached. */
    public static Map<String, Integer> stop() {
        watching = false;
        Map<String, Integer> passes = new TreeMap<>();
        PASSES.forEach((step, count) -> passes.put(step, count.get()));
        return passes;
    }

    /** The rewritten engine calls this at each step. */
    public static void reach(String step) {
        if (!watching) {
            return;
        }
        int pass = PASSES.computeIfAbsent(step, _ -> new AtomicInteger()).incrementAndGet();
        boolean triggered = pass == triggerPass && step.equals(trigger);
        if (triggered) {
            outageEnd = System.nanoTime() + outageNanos;
        }
        if (triggered || outageEnd - System.nanoTime() > 0) {
            throw new OutOfMemoryError(step);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.pools.engine.") || name.equals(getClass().getName())) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        String file = name.replace('.', '/') + ".class";
        try (InputStream stream = getParent().getResourceAsStream(file)) {
            byte[] bytes = stream.readAllBytes();
            if (!getParent().getResource(file).getPath().contains("/test-classes/")) {
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                new ClassReader(bytes).accept(new Rewriter(writer, name.substring(name.lastIndexOf('.') + 1)), 0);
                bytes = writer.toByteArray();
            }
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static final class Rewriter extends ClassVisitor {
        private final String type;
        private int steps;

        Rewriter(ClassWriter writer, String type) {
            super(SpringAsmInfo.ASM_VERSION, writer);
            this.type = type;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String method, String descriptor, String signature, String[] exceptions) {
            return new MethodVisitor(api, super.visitMethod(access, method, descriptor, signature, exceptions)) {
                @Override
                public void visitTypeInsn(int opcode, String operand) {
                    // Afterwards, because the stack map frames refer to the position of a NEW.
                    super.visitTypeInsn(opcode, operand);
                    stepIf(opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY);
                }

                @Override
                public void visitLdcInsn(Object constant) {
                    super.visitLdcInsn(constant);
                    stepIf(constant instanceof String);
                }

                @Override
                public void visitIntInsn(int opcode, int operand) {
                    super.visitIntInsn(opcode, operand);
                    stepIf(opcode == Opcodes.NEWARRAY);
                }

                @Override
                public void visitInvokeDynamicInsn(
                        String name, String desc, org.springframework.asm.Handle bootstrap, Object... arguments) {
                    stepIf(!desc.startsWith("()") && !bootstrap.getOwner().endsWith("ObjectMethods"));
                    super.visitInvokeDynamicInsn(name, desc, bootstrap, arguments);
                }

                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String desc, boolean isInterface) {
                    stepIf(ALLOCATING.matcher(owner + "." + name).matches());
                    super.visitMethodInsn(opcode, owner, name, desc, isInterface);
                }

                private void stepIf(boolean allocates) {
                    if (allocates) {
                        super.visitLdcInsn(type + "." + method + " #" + steps++);
                        super.visitMethodInsn(
                                Opcodes.INVOKESTATIC,
                                Type.getInternalName(AllocationFaults.class),
                                "reach",
                                "(Ljava/lang/String;)V",
                                false);
                    }
                }
            };
        }
    }
}
