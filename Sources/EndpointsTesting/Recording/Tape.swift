import Endpoints
import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The exchanges that a recorder has seen, in the order in which they began, under a size limit.
final class Tape: Sendable {
  private struct State {
    var exchanges: [Int: (exchange: RecordedExchange, size: Int)] = [:]
    var lastID = 0
    var size = 0
  }

  private let file: URL
  private let maxBytes: Int
  private let state = Mutex(State())

  init(file: URL, maxBytes: Int) {
    self.file = file
    self.maxBytes = maxBytes
  }

  /// The exchanges that have had a response or a failure.
  var exchanges: [RecordedExchange] {
    state.withLock { $0.exchanges }.sorted { $0.key < $1.key }.map(\.value.exchange)
      .filter { $0.status != 0 || $0.failure != nil }
  }

  func begin(_ request: RecordedRequest) throws -> Int {
    let now = Date(timeIntervalSince1970: Date().timeIntervalSince1970.rounded(.down))
    let id = state.withLock { state in
      state.lastID += 1
      state.exchanges[state.lastID] = (RecordedExchange(request: request, started: now), 0)
      return state.lastID
    }
    let size = request.url.utf8.count + Self.size(of: request.headers) + (request.body?.count ?? 0)
    try update(id, growingBy: size) { _ in }
    return id
  }

  /// Changes an exchange, or drops it and throws if it would take the tape over its limit.
  func update(_ id: Int, growingBy size: Int, _ change: (inout RecordedExchange) -> Void) throws {
    let fits = state.withLock { state in
      guard let index = state.exchanges.index(forKey: id) else { return true }
      guard size <= max(maxBytes, 0) - state.size else { return false }
      state.size += size
      state.exchanges.values[index].size += size
      change(&state.exchanges.values[index].exchange)
      return true
    }
    if fits { return }
    drop(id)
    throw RecordingError(
      file, "would hold more than \(maxBytes) bytes. Raise maxBytes, or record less in one file.")
  }

  func update(_ id: Int, _ change: (inout RecordedExchange) -> Void) {
    try? update(id, growingBy: 0, change)
  }

  func drop(_ id: Int) {
    state.withLock { $0.size -= $0.exchanges.removeValue(forKey: id)?.size ?? 0 }
  }

  static func size(of headers: RawHeaders) -> Int {
    headers.reduce(0) { $0 + $1.name.name.utf8.count + $1.value.utf8.count }
  }
}
