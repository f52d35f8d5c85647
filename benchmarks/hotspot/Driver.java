import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a workload in the loops of package experiment, for Java 11 and later.
 *
 * <pre>java Driver WORKLOAD SIZE OPS MUTATORS SEED WARM_UP RATE</pre>
 *
 * A rate of 0 is a closed loop. It marks the ends of the timed part on standard output, so they
 * fall in place in a GC log there.
 */
public final class Driver {
    /** A loop that is entered many times is compiled whole, so the timed part starts in compiled code. */
    private static final int WARM_UP_CALLS = 200;
    private static final long WAKE_SPACING_NANOS = 50_000;

    /** Mutators meet here twice: to begin the timed part, and to end it. */
    static final class Stopwatch extends Phaser {
        private long began;
        long nanoseconds;

        Stopwatch(int mutators) { super(mutators); }

        @Override protected boolean onAdvance(int phase, int mutators) {
            if (phase == 0) {
                System.out.println("timed part starts");
                began = System.nanoTime();
            } else {
                nanoseconds = System.nanoTime() - began;
                System.out.println("timed part ends");
            }
            return false;
        }
    }

    /** Counts nanoseconds to within 1%. */
    static final class Histogram {
        private static final int PRECISION_BITS = 7;
        final long[] counts = new long[Long.SIZE << PRECISION_BITS];

        void record(long value) {
            int shift = Math.max(0, Long.SIZE - 1 - PRECISION_BITS - Long.numberOfLeadingZeros(value));
            counts[(shift << PRECISION_BITS) + (int) (value >> shift)]++;
        }

        synchronized void add(Histogram other) {
            for (int i = 0; i < counts.length; i++) counts[i] += other.counts[i];
        }

        /** Returns the middle of the bucket that holds a percentile, or 0 if all are empty. */
        long at(int perMille) {
            long total = 0;
            for (long count : counts) total += count;
            int bucket = 0;
            for (long left = (total * perMille + 999) / 1000; (left -= counts[bucket]) > 0; ) bucket++;
            int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
            return ((long) (bucket - (shift << PRECISION_BITS)) << shift) + (1L << shift >> 1);
        }
    }

    private final long ops, warmUp;
    private final int mutators;
    private final double rate;
    /** Where the mutators outnumber the cores they sleep between operations, for at least this long. */
    private final long shortestNap;
    private final Stopwatch stopwatch;
    private final Histogram latencies = new Histogram();

    private Driver(long ops, int mutators, long warmUp, double rate) {
        this.ops = ops;
        this.mutators = mutators;
        this.warmUp = warmUp;
        this.rate = rate;
        int cores = Runtime.getRuntime().availableProcessors();
        shortestNap = mutators > cores ? WAKE_SPACING_NANOS * mutators / cores : 0;
        stopwatch = new Stopwatch(mutators);
    }

    private static long closedLoop(Workloads.Part part, long from, long to) {
        long total = 0;
        for (long i = from; i < to; i++) total += part.op(i);
        return total;
    }

    private long openLoop(Workloads.Part part, int index, long from, long to, Histogram into) {
        long total = 0, now = 0, origin = System.nanoTime();
        for (long i = from; i < to; i++) {
            long planned = (long) (((i - from) * mutators + index + 1) * 1e9 / rate);
            for (; now < planned; now = System.nanoTime() - origin) {
                if (shortestNap > 0) LockSupport.parkNanos(Math.max(planned - now, shortestNap));
            }
            total += part.op(i);
            now = System.nanoTime() - origin;
            into.record(now - planned);
        }
        return total;
    }

    /** Only the last second of the warm-up keeps to the rate. */
    private long warmUp(Workloads.Part part, int index) {
        long total = 0, paced = Math.min(warmUp, (long) (rate / mutators)), hurried = warmUp - paced;
        var unread = new Histogram();
        for (int call = 0; call < WARM_UP_CALLS; call++) {
            total += closedLoop(part, hurried * call / WARM_UP_CALLS, hurried * (call + 1) / WARM_UP_CALLS);
        }
        for (int call = 0; call < WARM_UP_CALLS; call++) {
            total += openLoop(part, index, hurried + paced * call / WARM_UP_CALLS, hurried + paced * (call + 1) / WARM_UP_CALLS, unread);
        }
        return total;
    }

    private long mutate(Workloads.Part part, int index) {
        var own = new Histogram();
        long total = warmUp(part, index);
        stopwatch.arriveAndAwaitAdvance();
        total += rate == 0 ? closedLoop(part, warmUp, warmUp + ops) : openLoop(part, index, warmUp, warmUp + ops, own);
        stopwatch.arriveAndAwaitAdvance();
        latencies.add(own);
        return total + part.finish();
    }

    public static void main(String[] args) throws InterruptedException {
        if (args.length != 7) {
            System.err.println("usage: Driver WORKLOAD SIZE OPS MUTATORS SEED WARM_UP RATE");
            System.exit(2);
        }
        var program = Workloads.program(args[0], Integer.parseInt(args[1]));
        var driver = new Driver(Long.parseLong(args[2]), Integer.parseInt(args[3]), Long.parseLong(args[5]), Double.parseDouble(args[6]));
        long seed = Long.parseUnsignedLong(args[4]);

        // The other mutators would wait for ever for one that has failed.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            try {
                System.err.println(failure);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        var checksum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < driver.mutators; i++) {
            int index = i;
            Runnable life = () -> checksum.addAndGet(driver.mutate(program.apply(new Workloads.SplitMix(seed + index)), index));
            threads.add(new Thread(life, "mutator-" + i));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println("checksum " + Long.toHexString(checksum.get()) + " after " + driver.stopwatch.nanoseconds
                + "ns with p99 " + driver.latencies.at(990) + "ns and p99.9 " + driver.latencies.at(999) + "ns");
    }
}
