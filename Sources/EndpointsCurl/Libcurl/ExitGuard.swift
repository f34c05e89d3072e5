#if os(Linux)
  import Glibc
  import Synchronization

  /// Keeps one loop's thread out of the TLS library once the process has begun to exit, since that
  /// library then frees its state with no regard for other threads.
  ///
  /// The loop stops for good and answers no call: an error could make the program end in another way.
  final class ExitGuard: Sendable {
    private static let exitingThread = Atomic<pthread_t>(0)
    /// How many loops may be inside a TLS library now.
    private static let insideCount = Atomic(0)
    private static let process = getpid()
    private static let threadEnd: pthread_key_t = {
      var key = pthread_key_t()
      pthread_key_create(&key) { round in
        // The TLS library cleans up after a thread in the first round of these calls.
        if Int(bitPattern: round) == 1 {
          pthread_setspecific(ExitGuard.threadEnd, UnsafeRawPointer(bitPattern: 2))
        } else {
          ExitGuard.insideCount.subtract(1, ordering: .sequentiallyConsistent)
        }
      }
      return key
    }()

    /// A loop that has never used TLS is left running, so that exit handlers can still use it.
    private let usesTLS = Atomic(false)

    /// Call it once, after the TLS library has started. Exit handlers run last to first.
    static func install() {
      _ = (process, threadEnd)
      atexit { ExitGuard.stopLoops() }
    }

    private static func stopLoops() {
      exitingThread.store(pthread_self(), ordering: .sequentiallyConsistent)
      // A forked child has no loops. A loop's own thread gets here if a progress handler exits.
      guard getpid() == process else { return }
      let own = pthread_getspecific(threadEnd) == nil ? 0 : 1
      let limit = Nanoseconds.now + 2_000_000_000
      while insideCount.load(ordering: .sequentiallyConsistent) > own, .now < limit { usleep(100) }
    }

    /// Nil unless a new call would wait in vain for this loop. Then it is how long to wait before
    /// saying so: on another thread an error could make the program end in another way, so it comes
    /// only when an exit handler seems to be waiting for it.
    func delayOfRefusal(needsTLS: Bool) -> Duration? {
      let thread = Self.exitingThread.load(ordering: .relaxed)
      guard thread != 0, needsTLS || usesTLS.load(ordering: .relaxed) else { return nil }
      return thread == pthread_self() ? .zero : .seconds(5)
    }

    // MARK: On the loop's thread, which is inside unless it has said otherwise

    func willUseTLS() {
      guard !usesTLS.load(ordering: .relaxed) else { return }
      usesTLS.store(true, ordering: .relaxed)
      enter()
    }

    /// Runs work that does not touch libcurl. It never returns if the process is exiting.
    func outside(_ work: () -> Void) {
      guard usesTLS.load(ordering: .relaxed) else { return work() }
      leave()
      work()
      enter()
    }

    private func enter() {
      pthread_setspecific(Self.threadEnd, UnsafeRawPointer(bitPattern: 1))
      Self.insideCount.add(1, ordering: .sequentiallyConsistent)
      guard Self.exitingThread.load(ordering: .sequentiallyConsistent) != 0 else { return }
      leave()
      while true { pause() }
    }

    private func leave() {
      pthread_setspecific(Self.threadEnd, nil)
      Self.insideCount.subtract(1, ordering: .sequentiallyConsistent)
    }
  }
#endif
