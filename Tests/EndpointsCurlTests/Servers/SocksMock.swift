#if os(Linux)
  import Foundation
  import Glibc
  import TestSupport

  /// Takes one SOCKS 5 connection (RFC 1928, RFC 1929), and then plays the origin itself.
  struct SocksMock {
    struct Visit: Equatable {
      var credentials: [String] = []
      var destination = ""
      var request = ""
    }

    private let reservation: ReservedPort
    private let listener: Int32

    var port: Int { reservation.number }

    init(on port: ReservedPort? = nil) throws {
      reservation = try port ?? ReservedPort()
      listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
      var (yes, patience) = (Int32(1), timeval(tv_sec: 60, tv_usec: 0))
      setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, 4)
      setsockopt(
        listener, SOL_SOCKET, SO_RCVTIMEO, &patience, socklen_t(MemoryLayout<timeval>.size))
      var address = sockaddr_in()
      address.sin_family = sa_family_t(AF_INET)
      address.sin_port = UInt16(reservation.number).bigEndian
      address.sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
      let status = withUnsafeBytes(of: address) {
        bind(listener, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
      }
      guard status == 0, listen(listener, 1) == 0 else { throw POSIXError(.EADDRINUSE) }
    }

    func stop() { close(listener) }

    func serveOnce(acceptsLogin: Bool = true) async -> Visit {
      await withCheckedContinuation { caller in
        Thread.detachNewThread {
          let client = accept(listener, nil, nil)
          defer { close(client) }
          caller.resume(returning: Self.serve(client, acceptsLogin: acceptsLogin))
        }
      }
    }

    private static func serve(_ client: Int32, acceptsLogin: Bool) -> Visit {
      func take(_ count: Int) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        if count > 0 { recv(client, &bytes, count, Int32(MSG_WAITALL)) }
        return bytes
      }
      func takeCounted() -> [UInt8] { take(Int(take(1)[0])) }
      func takeText() -> String { String(decoding: takeCounted(), as: UTF8.self) }
      func give(_ bytes: [UInt8]) { send(client, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }

      var visit = Visit()
      _ = take(1)
      let offersPassword = takeCounted().contains(2)
      give([5, offersPassword ? 2 : 0])
      if offersPassword {
        _ = take(1)
        visit.credentials = [takeText(), takeText()]
        give([1, acceptsLogin ? 0 : 1])
        guard acceptsLogin else { return visit }
      }
      guard take(4) == [5, 1, 0, 3] else { return visit }
      visit.destination = takeText() + ":\(take(2).reduce(0) { $0 << 8 | Int($1) })"
      give([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
      while !visit.request.hasSuffix("\r\n\r\n"), let byte = take(1).first, byte != 0 {
        visit.request.unicodeScalars.append(Unicode.Scalar(byte))
      }
      give(Array("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nsocks".utf8))
      return visit
    }
  }
#endif
