import EndpointsTesting
import Foundation

/// A TCP client with no HTTP in it, so that the server is tested apart from any executor.
final class BareClient: Sendable {
  private let descriptor: Int32
  private let queue = DispatchQueue(label: "BareClient")

  init(_ server: LoopbackServer) throws {
    #if os(Linux)
      let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    #else
      let descriptor = socket(AF_INET, SOCK_STREAM, 0)
    #endif
    self.descriptor = descriptor
    var limit = timeval(tv_sec: 60, tv_usec: 0)
    for option in [SO_RCVTIMEO, SO_SNDTIMEO] {
      setsockopt(descriptor, SOL_SOCKET, option, &limit, socklen_t(MemoryLayout<timeval>.size))
    }
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(server.port).bigEndian
    address.sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
    try withUnsafeBytes(of: address) {
      let pointer = $0.baseAddress!.assumingMemoryBound(to: sockaddr.self)
      _ = try Self.checked(Int(connect(descriptor, pointer, socklen_t($0.count))))
    }
  }

  deinit { close(descriptor) }

  func hangUp() { shutdown(descriptor, Int32(SHUT_RDWR)) }

  func write(_ text: String) async throws {
    try await offPool { [descriptor] in
      var rest = Data(text.utf8)
      while !rest.isEmpty {
        let count = try rest.withUnsafeBytes {
          try Self.checked(send(descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)))
        }
        rest = rest.dropFirst(count)
      }
    }
  }

  /// Reads until what has arrived ends with `ending`, or else until the server closes.
  func read(through ending: String? = nil) async throws -> String {
    try await offPool { [descriptor] in
      var received: [UInt8] = []
      var piece = [UInt8](repeating: 0, count: 1 << 16)
      while true {
        let count = try Self.checked(recv(descriptor, &piece, piece.count, 0))
        received += piece[..<count]
        let isDone = ending.map { received.suffix($0.utf8.count).elementsEqual($0.utf8) }
        if count == 0 || isDone == true { return String(decoding: received, as: UTF8.self) }
      }
    }
  }

  private func offPool<Value: Sendable>(
    _ work: @escaping @Sendable () throws -> Value
  ) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      queue.async { continuation.resume(with: Result(catching: work)) }
    }
  }

  private static func checked(_ result: Int) throws -> Int {
    if result < 0 { throw POSIXError(POSIXErrorCode(rawValue: errno) ?? .EIO) }
    return result
  }
}
