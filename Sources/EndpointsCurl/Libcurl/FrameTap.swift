#if os(Linux)
  import Glibc

  /// Shows the frames of an HTTP/2 connection to a libcurl that keeps them to itself: see
  /// ``Libcurl/needsFrameTap``.
  ///
  /// It peeks at each TLS record before libcurl reads it. So that none slips past, OpenSSL finds the
  /// socket empty at all other times.
  final class FrameTap {
    /// Keeps one busy connection from holding the loop.
    static var maxRecordsPerTurn: Int { 128 }

    private let openSSL: OpenSSL
    /// Nil once the connection has ended.
    private var session: UnsafeMutableRawPointer?
    private let report: (Int, LogLine) -> Void
    private var scanner = FrameScanner()
    private var allowance = 0

    init?(session: UnsafeMutableRawPointer?, report: @escaping (Int, LogLine) -> Void) {
      guard let session, let openSSL = OpenSSL.loaded else { return nil }
      (self.openSSL, self.session, self.report) = (openSSL, session, report)
      // libcurl's tracer expects to run inside libcurl, and would use a handle that has gone.
      openSSL.setTracer(session, nil)
      openSSL.setReadsSocket(false, in: session)
    }

    /// Whether a record has been peeked at, and libcurl has not read all of it.
    var holdsRecord: Bool { session.map { openSSL.pending($0) > 0 } ?? false }

    func sessionEnded() { session = nil }

    func socketBecameReadable() {
      allowance = Self.maxRecordsPerTurn
      admitRecord()
    }

    /// Takes the next record off the socket, if libcurl has read the last.
    func admitRecord() {
      guard allowance > 0, let session, !holdsRecord else { return }
      openSSL.setReadsSocket(true, in: session)
      withUnsafeTemporaryAllocation(byteCount: 16 << 10, alignment: 1) { record in
        let count = Int(openSSL.peek(session, record.baseAddress, Int32(record.count)))
        allowance = count > 0 ? allowance - 1 : 0
        // At the end or an error the socket stays in view, so that libcurl meets the same.
        guard count > 0 || openSSL.want(session) != OpenSSL.wantsNothing else {
          return sessionEnded()
        }
        openSSL.setReadsSocket(false, in: session)
        scanner.scan(UnsafeRawBufferPointer(rebasing: record[..<max(count, 0)]), report: report)
      }
    }
  }

  /// The functions of the OpenSSL that libcurl has loaded, which this package does not link.
  private struct OpenSSL {
    typealias Object = UnsafeMutableRawPointer?
    typealias Hook = @convention(c) (Object, Int32, Object, Int, Int32, Int, Int32, Object) -> Int

    static let loaded = OpenSSL()
    static var wantsNothing: Int32 { 1 }

    let peek: @convention(c) (Object, Object, Int32) -> Int32
    let pending: @convention(c) (Object) -> Int32
    let want: @convention(c) (Object) -> Int32
    let setTracer: @convention(c) (Object, Object) -> Void
    private let input: @convention(c) (Object) -> Object
    private let setHook: @convention(c) (Object, Hook?) -> Void
    private let setFlags: @convention(c) (Object, Int32) -> Void

    private init?() {
      let names = [
        "SSL_peek", "SSL_pending", "SSL_want", "SSL_get_rbio", "BIO_set_callback_ex",
        "BIO_set_flags", "SSL_set_msg_callback",
      ]
      let symbols = names.compactMap { dlsym(nil, $0) }
      guard symbols.count == names.count else { return nil }
      func function<Function>(_ index: Int) -> Function {
        unsafeBitCast(symbols[index], to: Function.self)
      }
      (peek, pending, want) = (function(0), function(1), function(2))
      (input, setHook, setFlags, setTracer) = (function(3), function(4), function(5), function(6))
    }

    func setReadsSocket(_ reads: Bool, in session: Object) {
      let findNothing: Hook = { input, operation, _, _, _, _, result, _ in
        let (aboutToRead, retryReading): (Int32, Int32) = (0x02, 0x09)
        guard operation == aboutToRead else { return Int(result) }
        OpenSSL.loaded?.setFlags(input, retryReading)
        return -1
      }
      setHook(input(session), reads ? nil : findNothing)
    }
  }
#endif
