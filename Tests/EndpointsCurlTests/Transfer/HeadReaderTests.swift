#if os(Linux)
  import Endpoints
  import Testing
  @testable import EndpointsCurl

  struct HeadReaderTests {
    private func read(_ lines: [String], limit: Int = 1000) throws -> (HeadReader, completions: Int)
    {
      var reader = HeadReader(limit: limit)
      let ends = try lines.filter {
        try Array(($0 + "\r\n").utf8).withUnsafeBytes { try reader.read($0) }
      }
      return (reader, ends.count)
    }

    @Test func keepsOnlyTheFinalHead() throws {
      let (reader, completions) = try read([
        "HTTP/1.1 103 Early Hints", "Link: </a>", "Content-Length: 9", "", "HTTP/2 200", "A: 1", "",
        "Trailer: x", "",
      ])
      #expect(completions == 1 && reader.status == 200 && reader.headers == ["A": "1"])
      #expect(reader.bodyLength(decompresses: true) == nil)
    }

    @Test func isIncompleteWithoutTheFinalBlankLine() throws {
      #expect(try !read(["HTTP/1.1 200 OK", "A: 1"]).0.isComplete)
      #expect(try !read(["HTTP/1.1 100 Continue", ""]).0.isComplete)
    }

    @Test func knowsTheLengthOnlyWhenThatManyBytesWillBeDelivered() throws {
      let rows: [(status: Int, fields: [String], decoded: Int64?, raw: Int64?)] = [
        (200, ["content-LENGTH:5"], 5, 5),
        (200, ["Content-Length: 5 , 5", "Content-Length: 005"], 5, 5),
        (200, ["Content-Length: 9223372036854775807"], .max, .max),
        (200, ["Content-Length: 5", "Content-Encoding: gzip"], nil, 5),
        (200, ["Content-Length: 5", "Transfer-Encoding: chunked"], nil, nil),
        (304, ["Content-Length: 5"], 0, 0),
      ]
      for row in rows {
        let reader = try read(["HTTP/1.1 \(row.status)"] + row.fields + [""]).0
        #expect([true, false].map(reader.bodyLength) == [row.decoded, row.raw], "\(row)")
      }
    }

    @Test(arguments: [
      ["HTTP/1.1 20 OK"], ["HTTP/1.1 2000"], ["HTTP/1.1 099"], ["HTTP/1.1"],
      ["HTTP/1.1 200", "\rA: 1"],
      ["HTTP/1.1 200", "Content-Length: 1", "Content-Length: 2"],
      ["HTTP/1.1 200", "Content-Length: 1, 2"],
      ["HTTP/1.1 200", "Content-Length: -1"], ["HTTP/1.1 200", "Content-Length: 1x"],
      ["HTTP/1.1 200", "Content-Length:"], ["HTTP/1.1 200", "Content-Length: 9223372036854775808"],
    ])
    func refusesAMalformedHead(lines: [String]) {
      #expect(#expect(throws: TransportError.self) { try read(lines) }?.kind == .invalidResponse)
    }

    @Test func theLimitCoversInterimResponsesAndTrailers() throws {
      let lines = ["HTTP/1.1 100", "", "HTTP/1.1 200", "", "T: 1"]
      #expect(try read(lines, limit: 38).completions == 1)
      let error = #expect(throws: TransportError.self) { try read(lines, limit: 37) }
      #expect(error?.kind == .responseTooLarge)
    }
  }
#endif
