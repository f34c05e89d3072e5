import Foundation
import Synchronization

/// A bar that redraws itself on a terminal. In a log, it shows only its end.
final class ProgressBar: Sendable {
  private let label: String
  private let shown = Mutex(-1)

  init(_ label: String) { self.label = label }

  /// The percentage that was reported last.
  var percent: Int { shown.withLock { $0 } }

  func show(_ done: Int64, of total: Int64?) {
    guard let total, total > 0 else { return }
    let percent = Int(min(done * 100 / total, 100))
    shown.withLock { shown in
      guard percent != shown else { return }
      shown = percent
      guard percent == 100 || isatty(STDOUT_FILENO) == 1 else { return }
      let bar = String((1...25).map { $0 * 4 <= percent ? "#" : " " })
      print("  \(label) [\(bar)] \(percent)%", terminator: percent == 100 ? "\n" : "\r")
      fflush(nil)
    }
  }
}
