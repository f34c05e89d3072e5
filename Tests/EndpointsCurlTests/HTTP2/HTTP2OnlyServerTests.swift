#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import Foundation
  import TestSupport
  import Testing

  /// Calls that would go over HTTP/1.1 still work with a server that speaks only HTTP/2.
  @Suite(.fewAtATime) struct HTTP2OnlyServerTests {
    @Test(arguments: [RequestMethod.get, .post])
    func aStreamIsReadAsItComes(method: RequestMethod) async throws {
      let events: HTTP2Server.Script = [
        .process, .head(), .text("a"), .wait(for: "read"), .text("b"), .end,
      ]
      let pair = try await HTTP2Pair(.http2Only, ["/events": [events]])
      // The second call runs with whatever the executor learned from the first.
      for count in 1...2 {
        var received = Data()
        for try await chunk in try await pair.send(method, "/events", streamed: true).body {
          received.append(chunk)
          pair.server.open("read")
        }
        #expect(received == Data("ab".utf8))
        #expect(pair.server.requests.count == count)
      }
    }

    @Test func aDownloadArrivesWhole() async throws {
      let pair = try await HTTP2Pair(
        .http2Only, ["/file": [[.process, .head(), .zeros(5_000_000), .end]]])
      let folder = try ScratchFolder()
      try await pair.download(to: folder.file("file"))
      #expect(try Data(contentsOf: folder.file("file")) == Data(count: 5_000_000))
    }

    @Test func aLargeUploadArrivesOnce() async throws {
      let pair = try await HTTP2Pair(.http2Only)
      let body = RawBody(Data(count: 5_000_000))
      #expect(try await pair.send(.post, "/upload", body: body).text == "ok")
      #expect(pair.server.requests.map(\.bodyLength) == [5_000_000])
    }

    @Test(arguments: [nil, 300_000] as [Int64?])
    func aBodyThatCanBeReadOnlyOnceArrivesOnce(length: Int64?) async throws {
      let pair = try await HTTP2Pair(.http2Only)
      let chunks = AsyncStream<Data> { continuation in
        for _ in 0..<3 { continuation.yield(Data(count: 100_000)) }
        continuation.finish()
      }
      let body = RawBody.stream(chunks, length: length)
      #expect(try await pair.send(.post, "/upload", body: body).text == "ok")
      #expect(pair.server.requests.map(\.bodyLength) == [300_000])
    }

    @Test func priorKnowledgeCarriesAStreamAndALargeUpload() async throws {
      let server = try await HTTP2Server(.cleartext)
      let executor = CurlExecutor.make(TransportConfiguration(httpVersion: .http2PriorKnowledge))
      #expect(try await executor.stream(server.url("/"), options: .bounded).collectText() == "ok")
      let upload = RawRequest(
        method: .post, url: server.url("/"), body: RawBody(Data(count: 300_000)), options: .bounded)
      #expect(try await executor.execute(upload).text == "ok")
      #expect(server.requests.map(\.bodyLength) == [0, 300_000])
    }
  }
#endif
