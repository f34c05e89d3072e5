#if os(Linux)
  /// What libcurl tells only its log, in each version's words.
  ///
  /// A server can put text in the middle of some lines, so each is known by how it starts. A line
  /// that a later libcurl rewords is missed, and then a call fails that could have been sent again.
  enum LogLine: Equatable {
    /// The outcome of ALPN.
    case agreedOnHTTP1, agreedOnHTTP2, agreedOnNothing
    case openedStream(Int)
    /// The server did not process this transfer's stream (RFC 9113 §8.7).
    case refused
    /// The server reset it with `HTTP_1_1_REQUIRED`.
    case downgraded
    case goAway(code: Int, lastStream: Int)
    /// A frame of the response, with the number of body bytes in it and whether it has END_STREAM.
    case part(stream: Int, bodyCount: Int, isLast: Bool)

    init?(_ line: UnsafeRawBufferPointer, from library: Libcurl) {
      var rest = Cursor(bytes: line[...])
      guard let line = Self.handshake(&rest) ?? Self.notice(&rest, library) ?? Self.trace(&rest)
      else {
        return nil
      }
      self = line
    }

    private static func handshake(_ rest: inout Cursor) -> LogLine? {
      guard rest.skip("ALPN: server ") || rest.skip("ALPN, server ") else { return nil }
      if rest.skip("did not agree") { return .agreedOnNothing }
      guard rest.skip("accepted to use ") || rest.skip("accepted ") else { return nil }
      return rest.skip("h2") ? .agreedOnHTTP2 : .agreedOnHTTP1
    }

    private static func notice(_ rest: inout Cursor, _ library: Libcurl) -> LogLine? {
      if rest.skip("REFUSED_STREAM, retrying") { return .refused }
      if rest.skip("Downgrades to HTTP/1.1") { return .downgraded }
      if rest.skip("HTTP/2 stream "), rest.number() != nil {
        return rest.skip(" refused by server") ? .refused : nil
      }
      if rest.skip("Using Stream ID: ") {
        return rest.number(radix: library.streamNumberRadix).map(LogLine.openedStream)
      }
      guard rest.skip("received GOAWAY, error=") || rest.skip("recveived GOAWAY, error="),
        let code = rest.number(), rest.skip(", last_stream="), let last = rest.number()
      else { return nil }
      return .goAway(code: code, lastStream: last)
    }

    private static func trace(_ rest: inout Cursor) -> LogLine? {
      guard rest.skip("[HTTP/2] ["), let stream = rest.number() else { return nil }
      if rest.skip("] OPENED stream") { return .openedStream(stream) }
      guard rest.skip("] <- FRAME[") else { return nil }
      let isData = rest.skip("DATA, len=")
      guard isData || rest.skip("HEADERS, len="), let length = rest.number() else { return nil }
      if rest.skip(", hend=") { _ = rest.number() }
      guard rest.skip(", eos="), let end = rest.number() else { return nil }
      let padding = rest.skip(", padlen=") ? rest.number() ?? 0 : 0
      return .part(stream: stream, bodyCount: isData ? length - padding : 0, isLast: end == 1)
    }

    private struct Cursor {
      var bytes: Slice<UnsafeRawBufferPointer>

      mutating func skip(_ text: StaticString) -> Bool {
        guard text.withUTF8Buffer({ bytes.starts(with: $0) }) else { return false }
        bytes.removeFirst(text.utf8CodeUnitCount)
        return true
      }

      mutating func number(radix: Int = 10) -> Int? {
        let digits = bytes.prefix {
          (0x30...0x39).contains($0) || radix == 16 && (0x61...0x66).contains($0)
        }
        bytes.removeFirst(digits.count)
        return Int(String(decoding: digits, as: UTF8.self), radix: radix)
      }
    }
  }
#endif
