import Synchronization

/// Joins a download's two counts: what the executor has sent, and what the file has received.
final class DownloadProgress: Sendable {
  private let report: @Sendable (TransferProgress) -> Void
  private let state = Mutex((progress: TransferProgress(), isReceiving: false))

  /// `report` is called under a lock, so that reports keep their order. It must not block.
  init(_ report: @escaping @Sendable (TransferProgress) -> Void) { self.report = report }

  func noteSent(_ count: Int64, of total: Int64?) {
    state.withLock { state in
      var progress = state.progress
      // The executor's reports can arrive late. Before the answer, a lower count is a retry.
      progress.bytesSent = state.isReceiving ? max(progress.bytesSent, count) : count
      progress.totalBytesToSend = total ?? (state.isReceiving ? progress.totalBytesToSend : nil)
      guard progress != state.progress else { return }
      state.progress = progress
      report(progress)
    }
  }

  func noteReceived(_ count: Int64, of total: Int64?) {
    state.withLock { state in
      state.isReceiving = true
      state.progress.bytesReceived = count
      state.progress.totalBytesToReceive = total
      report(state.progress)
    }
  }
}
