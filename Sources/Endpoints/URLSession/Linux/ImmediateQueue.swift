#if URLSession && canImport(FoundationNetworking)
  import Foundation
  import FoundationNetworking

  /// A delegate queue that runs each callback at once, on the thread that reads the socket.
  ///
  /// Behind an ordinary queue, a fast server or a highly compressed body piles up callbacks without
  /// bound. The price is that a callback must not resume or cancel a task, which waits for that thread.
  ///
  /// Unchecked: its only state is a lock.
  final class ImmediateQueue: OperationQueue, @unchecked Sendable {
    /// A custom `URLProtocol` may call from any thread, and Foundation counts on a serial queue.
    private let lock = NSRecursiveLock()

    override init() {
      super.init()
      maxConcurrentOperationCount = 1
    }

    override func addOperation(_ block: @escaping @Sendable () -> Void) { lock.withLock(block) }
  }
#endif
