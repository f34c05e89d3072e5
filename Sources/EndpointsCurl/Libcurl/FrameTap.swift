#if os(Linux)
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
#endif
