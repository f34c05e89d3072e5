#if os(Linux)
  import Foundation
  import Synchronization

  /// Opens 100 files every 20 ms, on a thread of its own so that busy tasks cannot delay it.
  final class ShortageWatch: Sendable {
    private let state = Mutex((shortages: 0, isFinished: false))

    init() {
      Thread.detachNewThread { [self] in
        for _ in 0..<10_000 {
          guard tryToOpenFiles() else { return }
          usleep(20_000)
        }
      }
    }

    /// Tries once more, and returns how many tries failed in all.
    func finish() -> Int {
      _ = tryToOpenFiles()
      return state.withLock {
        $0.isFinished = true
        return $0.shortages
      }
    }

    /// Returns whether to go on. The lock keeps two tries from holding their files at once.
    private func tryToOpenFiles() -> Bool {
      state.withLock { state in
        let files = (0..<100).map { _ in open("/dev/null", O_RDONLY) }
        for file in files where file >= 0 { close(file) }
        if files.contains(-1) { state.shortages += 1 }
        return !state.isFinished
      }
    }
  }
#endif
