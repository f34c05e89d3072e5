import Endpoints
import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Hands out more bytes than socket buffers can hold, and shows whether the taker holds it back.
final class Flood: Sendable {
  static let length: Int64 = 96 << 20

  private let piece = Data(count: 256 << 10)
  private let given = Mutex<Int64>(0)

  func next() -> Data? {
    given.withLock { given in
      guard given < Self.length else { return nil }
      given += Int64(piece.count)
      return piece
    }
  }

  var requestBody: RawBody { .stream(AsyncStream { self.next() }, length: Self.length) }

  var reply: LoopbackServer.Reply {
    [
      .head(headers: ["Content-Length": "\(Self.length)"]),
      .generate { _ in self.next().map { .raw($0) } },
    ]
  }

  /// Waits until the flow stops, which must be well before the end.
  func requireHeldBack() async throws {
    var last: Int64 = -1
    while case let now = given.withLock({ $0 }), now != last {
      last = now
      try await Task.sleep(for: .milliseconds(500))
    }
    try require(last < 64 << 20, "\(last >> 20) MiB were taken while the other side read nothing")
  }
}
