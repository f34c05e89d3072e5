#if os(Linux)
  /// One try at sending a transfer's request, and what is known of its fate.
  struct Attempt {
    /// What to make of an attempt that ended with no byte of an answer.
    enum Finding: Equatable {
      /// The connection could not take the request, so nothing was sent.
      case turnedAway
      /// The server has said that it did not act on the request.
      case refused
      /// The server did not act on the request, and wants another version of HTTP.
      case demanded(ProtocolMemory.Demand)
      /// The connection ended, and the server may have acted.
      case connectionLost
    }

    /// Whether this attempt makes its connection.
    var isFounder = false
    /// Whether other transfers may run beside it on HTTP/2.
    var shares = false
    /// Whether HTTP/2 was left out of the offer by choice, so that it can be put back.
    var withholdsHTTP2 = false
    var wasSent = false
    /// Why the last socket could not be opened.
    var socketFailure: Int32?
    /// What libcurl had to say when it asked for another connection, which it never gets.
    var failureBeforeReconnect: CurlFailure?
    /// The last word on ALPN. A proxy's handshake comes before the server's.
    private(set) var agreement: LogLine?
    private var stream: Int?
    private var wasRefused = false
    private var wantsHTTP1 = false
    /// Whether END_STREAM has come, if the log tells.
    private(set) var hasEnded = false
    /// Whether the server reset the stream before its end. libcurl reports success if the code is
    /// `NO_ERROR`.
    private(set) var wasCutShort = false

    /// Whether the server might not speak the HTTP/1.1 that is about to be sent.
    var needsWiderOffer: Bool { withholdsHTTP2 && agreement == .agreedOnNothing }

    mutating func note(_ line: LogLine) {
      switch line {
      case .agreedOnHTTP1, .agreedOnHTTP2, .agreedOnNothing: agreement = line
      case .openedStream(let number): stream = number
      case .refused: wasRefused = true
      case .downgraded: (wasRefused, wantsHTTP1) = (true, true)
      case .goAway(let code, _): wantsHTTP1 = code == 0xD
      case .ended(let number): if number == stream { hasEnded = true }
      case .reset(let number): if number == stream, !hasEnded { wasCutShort = true }
      }
    }

    /// Nil if the failure is one that another attempt would meet too.
    func finding(after failure: CurlFailure, lastStreamRead: Int) -> Finding? {
      guard wasSent else {
        if needsWiderOffer || withholdsHTTP2 && failure.isRefusalOfALPN {
          return .demanded(.bothOffered)
        }
        return failureBeforeReconnect == nil ? nil : .turnedAway
      }
      if wasRefused || stream ?? 0 > lastStreamRead {
        return wantsHTTP1 ? .demanded(.http1) : .refused
      }
      return failureBeforeReconnect != nil || failure.isLossOfConnection ? .connectionLost : nil
    }
  }
#endif
