import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;

/**
 * The standard workloads of package workload, for Java 11 and later. Each makes the allocations,
 * loads and stores of its Go version, and gives the same checksum.
 */
public final class Workloads {
    /** One mutator's share of a run. Its constructor builds the live set; only op is timed. */
    abstract static class Part {
        final SplitMix random;

        Part(SplitMix random) { this.random = random; }

        abstract long op(long i);

        abstract long finish();
    }

    static final class SplitMix {
        /** Each mutator writes its own all the time, so it has a cache line to itself wherever a collector moves it. */
        private long before0, before1, before2, before3, before4, before5, before6;
        private long state;
        private long after0, after1, after2, after3, after4, after5, after6;

        SplitMix(long seed) { state = seed; }

        long next() {
            state += 0x9E3779B97F4A7C15L;
            long bits = (state ^ state >>> 30) * 0xBF58476D1CE4E5B9L;
            bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
            return bits ^ bits >>> 31;
        }

        int below(int bound) { return (int) ((next() >>> 32) * bound >>> 32); }
    }

    /** Arrays stamped at both ends, so that the checksum sees one that was copied in part. */
    static final class Payloads {
        static long[] create(int words, long stamp) {
            long[] payload = new long[words];
            payload[0] = stamp;
            payload[words - 1] = 3 * ~stamp;
            return payload;
        }

        static long digest(long[] payload) {
            return payload == null ? 0 : payload.length + payload[0] + payload[payload.length - 1];
        }

        static long digestAll(long[][] table) {
            long total = 0;
            for (long[] payload : table) total += digest(payload);
            return total;
        }

        /** Returns the digest of the payload that was there. */
        static long replace(long[][] table, int index, int words, long stamp) {
            long old = digest(table[index]);
            table[index] = create(words, stamp);
            return old;
        }
    }

    static final class Node {
        Node left, right;
        long value;

        Node(long value) { this.value = value; }
    }

    /** Short-lived binary trees beside a long-lived one. As in Go, no call is spent on a leaf, which is faster here too. */
    static final class Trees extends Part {
        private final Node longLived;

        Trees(int depth, SplitMix random) {
            super(random);
            longLived = childrenFirst(depth, 1);
        }

        @Override long op(long i) {
            int depth = 4 + 2 * random.below(6);
            long value = random.next();
            return total((i & 1) == 0 ? parentFirst(new Node(value), depth, value) : childrenFirst(depth, value));
        }

        @Override long finish() { return total(longLived); }

        private static Node parentFirst(Node parent, int depth, long value) {
            Node left = new Node(2 * value);
            parent.left = depth > 1 ? parentFirst(left, depth - 1, 2 * value) : left;
            Node right = new Node(2 * value + 1);
            parent.right = depth > 1 ? parentFirst(right, depth - 1, 2 * value + 1) : right;
            return parent;
        }

        private static Node childrenFirst(int depth, long value) {
            Node left, right;
            if (depth == 1) {
                left = link(new Node(2 * value), null, null);
                right = link(new Node(2 * value + 1), null, null);
            } else {
                left = childrenFirst(depth - 1, 2 * value);
                right = childrenFirst(depth - 1, 2 * value + 1);
            }
            return link(new Node(value), left, right);
        }

        private static Node link(Node parent, Node left, Node right) {
            parent.left = left;
            parent.right = right;
            return parent;
        }

        private static long total(Node tree) {
            long total = 0;
            for (; tree != null; tree = tree.right) {
                total += tree.value;
                for (Node left = tree.left; left != null; left = left.right) {
                    total += left.value;
                    Node deeper = left.left;
                    if (deeper != null) total += total(deeper);
                }
            }
            return total;
        }
    }

    /** A window over the last messages of 1 KiB. */
    static final class Ring extends Part {
        private static final int MESSAGE_WORDS = 128;
        private final long[][] window;

        Ring(int messages, SplitMix random) {
            super(random);
            window = new long[messages][];
            for (int i = 0; i < messages; i++) op(i);
        }

        @Override long op(long i) {
            return Payloads.replace(window, (int) (i % window.length), MESSAGE_WORDS, random.next());
        }

        @Override long finish() { return Payloads.digestAll(window); }
    }

    /** A chained hash table whose entries are also on a circular list, in order of use. */
    static final class Lru extends Part {
        private static final class Entry {
            Entry sameBucket, newer, older;
            long[] value;
            long key;
        }

        private final Entry sentinel = new Entry();
        private final Entry[] buckets;

        Lru(int entries, SplitMix random) {
            super(random);
            buckets = new Entry[entries];
            sentinel.older = sentinel;
            sentinel.newer = sentinel;
            for (int key = 0; key < entries; key++) add(key);
        }

        @Override long op(long i) {
            int key = random.below(2 * buckets.length);
            Entry found = buckets[key % buckets.length];
            while (found != null && found.key != key) found = found.sameBucket;
            if (found == null) {
                remove(sentinel.newer);
                add(key);
                return 1;
            }
            detach(found);
            makeNewest(found);
            return Payloads.digest(found.value);
        }

        @Override long finish() {
            long hash = 0;
            for (Entry e = sentinel.newer; e != sentinel; e = e.newer) hash = 31 * hash + e.key + Payloads.digest(e.value);
            return hash;
        }

        private void add(int key) {
            int bucket = key % buckets.length;
            Entry added = new Entry();
            added.key = key;
            added.value = Payloads.create(2 + random.below(31), random.next());
            added.sameBucket = buckets[bucket];
            buckets[bucket] = added;
            makeNewest(added);
        }

        private void remove(Entry victim) {
            detach(victim);
            int bucket = (int) (victim.key % buckets.length);
            Entry previous = buckets[bucket];
            if (previous == victim) {
                buckets[bucket] = victim.sameBucket;
            } else {
                while (previous.sameBucket != victim) previous = previous.sameBucket;
                previous.sameBucket = victim.sameBucket;
            }
            // Dead but promoted, it would otherwise hold its young neighbours.
            victim.older = null;
            victim.newer = null;
            victim.sameBucket = null;
        }

        private void makeNewest(Entry e) {
            Entry head = sentinel, newest = head.older;
            e.newer = head;
            e.older = newest;
            newest.newer = e;
            head.older = e;
        }

        private static void detach(Entry e) {
            Entry older = e.older, newer = e.newer;
            older.newer = newer;
            newer.older = older;
        }
    }

    /** Walks and rewires a random graph. */
    static final class Graph extends Part {
        private static final int WALK_STEPS = 4;
        private final Node[] nodes;

        Graph(int count, SplitMix random) {
            super(random);
            nodes = new Node[count];
            for (int i = 0; i < count; i++) nodes[i] = new Node(random.next());
            for (Node node : nodes) wire(node);
        }

        @Override long op(long i) {
            int index = random.below(nodes.length);
            long path = random.next();
            Node origin = nodes[index];
            Node reached = walk(origin, path);
            Node added = new Node(path);
            if ((i & 3) == 0) {
                wire(added);
                origin.right = null;
                origin.left = null;
                nodes[index] = added;
            } else {
                origin.left = anyNode();
                origin.right = added;
            }
            return reached.value;
        }

        @Override long finish() {
            long total = 0;
            for (Node n : nodes) total += n.value + 3 * n.left.value + 5 * n.right.value;
            return total;
        }

        private static Node walk(Node from, long path) {
            for (int step = 0; step < WALK_STEPS; step++, path >>>= 1) {
                Node to = (path & 1) == 0 ? from.left : from.right;
                if (to == null) break;
                from = to;
            }
            return from;
        }

        private void wire(Node node) {
            node.left = anyNode();
            node.right = anyNode();
        }

        private Node anyNode() { return nodes[random.below(nodes.length)]; }
    }

    /** Replaces payloads at random while their sizes shift, and now and then a huge one. */
    static final class Fragment extends Part {
        private static final int OPS_PER_HUGE = 20_000;
        private final long[][] huge = new long[4][];
        private final long[][] small;

        Fragment(int slots, SplitMix random) {
            super(random);
            small = new long[slots][];
            for (int i = 0; i < slots; i++) small[i] = Payloads.create(2, random.next());
        }

        @Override long op(long i) {
            if (i % OPS_PER_HUGE == 0) return replaceAny(huge, 1 << 16, 1 << 20);
            int era = (int) (i / (2L * small.length) % 4);
            return replaceAny(small, 2, 8 << 2 * era);
        }

        @Override long finish() { return Payloads.digestAll(small) + Payloads.digestAll(huge); }

        private long replaceAny(long[][] table, int leastWords, int spread) {
            return Payloads.replace(table, random.below(table.length), leastWords + random.below(spread), random.next());
        }
    }

    /** All mutators swap short lists through one table. */
    static final class Exchange extends Part {
        static final class Cell {
            final Cell rest;
            final long value;

            Cell(Cell rest, long value) {
                this.rest = rest;
                this.value = value;
            }
        }

        private final AtomicReferenceArray<Cell> shared;

        Exchange(AtomicReferenceArray<Cell> shared, SplitMix random) {
            super(random);
            this.shared = shared;
        }

        @Override long op(long i) {
            int length = 1 + random.below(8);
            Cell offered = null;
            while (length-- > 0) offered = new Cell(offered, random.next());
            return swap(random.below(shared.length()), offered);
        }

        @Override long finish() {
            long total = 0;
            for (int index = 0; index < shared.length(); index++) total += swap(index, null);
            return total;
        }

        private long swap(int index, Cell offered) {
            long total = 0;
            for (Cell taken = shared.getAndSet(index, offered); taken != null; taken = taken.rest) total += taken.value;
            return total;
        }
    }

    static Function<SplitMix, Part> program(String workload, int size) {
        switch (workload) {
            case "trees": return random -> new Trees(size, random);
            case "ring": return random -> new Ring(size, random);
            case "lru": return random -> new Lru(size, random);
            case "graph": return random -> new Graph(size, random);
            case "fragment": return random -> new Fragment(size, random);
            case "exchange":
                var shared = new AtomicReferenceArray<Exchange.Cell>(size);
                return random -> new Exchange(shared, random);
            default: throw new IllegalArgumentException("no workload is called " + workload);
        }
    }
}
