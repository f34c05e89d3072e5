#if os(Linux)
  import Testing
  @testable import EndpointsCurl

  struct LogLineTests {
    private func read(_ text: String, version: UInt32 = 0x075801) -> LogLine? {
      let library = Libcurl(version: version, hasHTTP2: true, hasUnixSockets: true)
      return Array((text + "\n").utf8).withUnsafeBytes { LogLine($0, from: library) }
    }

    @Test func eachVersionsWordsAreRead() {
      let rows: [(String, LogLine)] = [
        ("ALPN, server accepted to use h2", .agreedOnHTTP2),
        ("ALPN: server accepted h2", .agreedOnHTTP2),
        ("ALPN: server accepted http/1.1", .agreedOnHTTP1),
        ("ALPN, server did not agree to a protocol", .agreedOnNothing),
        ("ALPN: server did not agree on a protocol. Uses default.", .agreedOnNothing),
        ("Using Stream ID: 41 (easy handle 0x1)", .openedStream(41)),
        ("[HTTP/2] [41] OPENED stream for https://a/", .openedStream(41)),
        ("REFUSED_STREAM, retrying a fresh connect", .refused),
        ("HTTP/2 stream 3 refused by server, try again on a new connection", .refused),
        ("Downgrades to HTTP/1.1", .downgraded),
        ("recveived GOAWAY, error=0, last_stream=1999", .goAway(code: 0, lastStream: 1999)),
        ("received GOAWAY, error=13, last_stream=0", .goAway(code: 13, lastStream: 0)),
        (
          "[HTTP/2] [5] <- FRAME[DATA, len=9, eos=0, padlen=2]",
          .part(stream: 5, bodyCount: 7, isLast: false)
        ),
        (
          "[HTTP/2] [5] <- FRAME[HEADERS, len=9, hend=1, eos=1]",
          .part(stream: 5, bodyCount: 0, isLast: true)
        ),
      ]
      for (text, line) in rows { #expect(read(text) == line, "\(text)") }
      #expect(read("Using Stream ID: 1f (easy handle 0x1)", version: 0x075100) == .openedStream(31))
    }

    @Test(arguments: [
      "", "[HTTP/2] [5] -> FRAME[DATA, len=9, eos=1, padlen=0]",
      "[HTTP/2] [5] -> FRAME[RST_STREAM, len=4, flags=0, error=8]",
      "HTTP/2 stream 3 was not closed cleanly: INTERNAL_ERROR (err 2)",
      "received GOAWAY, error=0, last_stream=99999999999999999999",
      "[HTTP/2] [1] header: x: REFUSED_STREAM, retrying a fresh connect",
      " subject: CN=received GOAWAY, error=0, last_stream=0",
    ])
    func otherLinesAndAServersTextMeanNothing(text: String) { #expect(read(text) == nil) }
  }
#endif
