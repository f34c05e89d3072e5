import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Carries a streamed response's bytes from a transport's thread to their reader.
package final class ResponseChannel: Sendable {
  private typealias Reader = CheckedContinuation<Data?, any Error>

  private let buffer: Mutex<BodyBuffer<Reader>>
  private let resumeTransfer: @Sendable () -> Void
  private let cancelTransfer: @Sendable () -> Void

  /// - Parameters:
  ///   - capacity: How many unread bytes make the channel full.
  ///   - resumeTransfer: Called, on any thread, when a channel that was full has room again.
  ///   - cancelTransfer: Called at most once, on any thread, if the reader leaves before the end.
  package init(
    capacity: Int = 1 << 20, resumeTransfer: @escaping @Sendable () -> Void,
    cancelTransfer: @escaping @Sendable () -> Void
  ) {
    buffer = Mutex(BodyBuffer(capacity: capacity))
    self.resumeTransfer = resumeTransfer
    self.cancelTransfer = cancelTransfer
  }

  /// Makes the one body that reads this channel. Dropping it, or its iterator, cancels the transfer.
  package func makeBody() -> RawBody { RawBody(source: ReadingEnd(channel: self)) }

  /// Takes the bytes. False means that the channel is now full: send no more until `resumeTransfer`.
  package func send(_ bytes: UnsafeRawBufferPointer) -> Bool {
    nonisolated(unsafe) let bytes = bytes  // Copied before the lock is released.
    let (action, hasRoom) = buffer.withLock { ($0.received(bytes), !$0.isFull) }
    perform(action)
    return hasRoom
  }

  /// Ends the body. The reader gets the bytes that have arrived, and then the error, if any.
  package func finish(throwing error: (any Error)? = nil) {
    perform(buffer.withLock { $0.ended(with: error) })
  }

  private func next() async throws -> Data? {
    try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { reader in
        perform(buffer.withLock { $0.readerArrived(reader) })
      }
    } onCancel: {
      close()
    }
  }

  private func close() { perform(buffer.withLock { $0.readerLeft() }) }

  private func perform(_ action: BodyBuffer<Reader>.Action) {
    switch action {
    case .none: break
    case .deliver(let result, let reader): reader.resume(with: result)
    case .deliverAndResume(let chunk, let reader):
      resumeTransfer()
      reader.resume(returning: chunk)
    case .cancelTransfer(let reader):
      cancelTransfer()
      reader?.resume(throwing: CancellationError())
    }
  }

  private final class ReadingEnd: ChunkSource {
    private let channel: ResponseChannel

    init(channel: ResponseChannel) { self.channel = channel }
    deinit { channel.close() }

    func next() async throws -> Data? { try await channel.next() }
  }
}
