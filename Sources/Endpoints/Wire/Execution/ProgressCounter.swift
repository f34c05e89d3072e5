/// Counts one exchange's bytes for an executor, and reports each change.
package struct ProgressCounter: Sendable {
  private let report: @Sendable (TransferProgress) -> Void
  private var progress: TransferProgress
  /// A redirect's body is not counted, or a call would seem to finish and then start again.
  private var isRedirect = false

  /// Gives nil if nobody listens.
  package init?(_ report: (@Sendable (TransferProgress) -> Void)?, bytesToSend: Int64?) {
    guard let report else { return nil }
    self.report = report
    progress = TransferProgress(totalBytesToSend: bytesToSend)
  }

  /// Takes a running total, which may fall when the transport starts the body again.
  package mutating func sent(total: Int64) {
    let total = min(total, progress.totalBytesToSend ?? total)
    guard total > progress.bytesSent else { return }
    progress.bytesSent = total
    report(progress)
  }

  package mutating func received(_ head: ResponseHead, decompresses: Bool) {
    isRedirect = head.redirectLocation != nil
    // The length of a compressed body says nothing of the decoded bytes that are counted.
    guard !isRedirect, !decompresses || !head.headers.contains(.contentEncoding) else { return }
    progress.totalBytesToReceive = head.headers.contentLength
  }

  package mutating func received(bytes count: Int) {
    if isRedirect { return }
    progress.bytesReceived += Int64(count)
    report(progress)
  }

  /// Reports the totals of an exchange that succeeded.
  package mutating func finish() {
    progress.totalBytesToSend = progress.totalBytesToSend ?? progress.bytesSent
    if !isRedirect { progress.totalBytesToReceive = progress.bytesReceived }
    report(progress)
  }
}

extension RawHeaders {
  /// The declared length, if there is a valid one.
  package var contentLength: Int64? {
    values(for: .contentLength).first.flatMap { Int64($0) }.flatMap { $0 >= 0 ? $0 : nil }
  }
}
