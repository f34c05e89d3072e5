import EndpointsTesting
import Foundation
import Synchronization
import Testing

struct LoopbackServerTests {
  private let get = "GET / HTTP/1.1\r\n\r\n"

  /// Everything that `server` answers to `request` before it closes.
  private func exchange(_ request: String, with server: LoopbackServer) async throws -> String {
    defer { withExtendedLifetime(server) {} }
    let client = try BareClient(server)
    try await client.write(request)
    return try await client.read()
  }

  @Test func recordsExactlyWhatArrivedHoweverItIsSplit() async throws {
    let server = try LoopbackServer(always: [.text("ok"), .close])
    let sent =
      "POST /a%20b?x=1?2 HTTP/1.1\r\nX-A:  1 \r\nx-a:2\r\nTransfer-Encoding: chunked\r\n\r\n"
      + "2;e=1\r\nhe\r\n3\r\nllo\r\n0\r\nT: 1\r\n\r\n"
    let client = try BareClient(server)
    for scalar in sent.unicodeScalars { try await client.write(String(scalar)) }
    let request = try await server.waitForRequests(1)[0]
    let seen = [request.method, request.path, request.query, request.text, request.headers[1].name]
    #expect(seen == ["POST", "/a%20b", "x=1?2", "hello", "x-a"])
    #expect(request.headerValues("X-a") == ["1", "2"])
    #expect(request.bytes == Data(sent.utf8))
    #expect(request.isComplete)
  }

  @Test func writesEachKindOfReply() async throws {
    let json = "Content-Type: application/json\r\nContent-Length: 7\r\n\r\n{\"a\":1}"
    let table: [(LoopbackServer.Reply, String)] = [
      (.status(404, headers: ["A": "b"]), "404 Status\r\nA: b\r\nContent-Length: 0\r\n\r\n"),
      (.status(204, body: Data([1])), "204 Status\r\n\r\n"),
      (.json(#"{"a":1}"#), "200 OK\r\n" + json),
      (try .json(encoding: ["a": 1]), "200 OK\r\n" + json),
      (
        .text("é", headers: ["content-type": "x/y"]),
        "200 OK\r\ncontent-type: x/y\r\nContent-Length: 2\r\n\r\né"
      ),
      (
        [.chunkedHead(), .chunk("0123456789"), .chunk(""), .lastChunk(trailers: ["T": "1"])],
        "200 OK\r\nTransfer-Encoding: chunked\r\n\r\na\r\n0123456789\r\n0\r\nT: 1\r\n\r\n"
      ),
      (
        [.head(), .delay(.milliseconds(1)), .generate { $0 < 3 ? .raw("\($0)") : .close }],
        "200 OK\r\n\r\n012"
      ),
    ]
    for (reply, expected) in table {
      let answer = try await exchange(get, with: LoopbackServer(always: [reply, .close]))
      #expect(answer == "HTTP/1.1 " + expected)
    }
  }

  @Test func answersHeadWithoutABodyAndHonoursConnectionClose() async throws {
    let request = "HEAD / HTTP/1.1\r\nConnection: close\r\n\r\n"
    let answer = try await exchange(request, with: LoopbackServer(always: .text("body")))
    #expect(answer.hasSuffix("Content-Length: 4\r\n\r\n"))
  }

  @Test func refusesWhatIsMalformedOrTooLarge() async throws {
    let post = "POST / HTTP/1.1\r\n"
    let chunked = post + "Transfer-Encoding: chunked\r\n\r\n"
    let padded = "1;" + String(repeating: "x", count: 600_000) + "\r\na\r\n"
    let table = [
      ("\u{16}\u{3}\u{1}", 400), ("GET /a b HTTP/1.1\r\n\r\n", 400), ("GET / HTTP/1.1\n\n", 400),
      (post + "no colon\r\n\r\n", 400), (post + "Content-Length: -1\r\n\r\n", 400),
      (post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
      (post + "Transfer-Encoding: gzip\r\n\r\n", 400), (chunked + "1\r\nab\r\n", 400),
      (post + "Content-Length: 11\r\n\r\n", 413), (chunked + "1\r\na\r\n7fffffffffffffff\r\n", 413),
      (chunked + padded + padded, 413), (post + String(repeating: "x", count: 2 << 20), 431),
    ]
    let server = try LoopbackServer(maxBodyBytes: 10) { _ in .close }
    for (request, status) in table {
      let answer = try await exchange(request, with: server)
      #expect(answer.hasPrefix("HTTP/1.1 \(status) "), "\(request.prefix(80))")
    }
    #expect(server.requests.map(\.isComplete) == table.map { _ in false })
  }

  @Test func turnsAThrownErrorInto500() async throws {
    struct Broken: Error {}
    let server = try LoopbackServer { _ in throw Broken() }
    let answer = try await exchange("GET / HTTP/1.1\r\nConnection: close\r\n\r\n", with: server)
    #expect(answer.hasPrefix("HTTP/1.1 500 ") && answer.hasSuffix("Broken()"))
  }

  @Test func keepsConnectionsAliveUntilToldToCloseThem() async throws {
    let server = try LoopbackServer { .raw("\($0.connection).\($0.index);") }
    let client = try BareClient(server)
    try await client.write(get + get)
    #expect(try await client.read(through: "1;") == "0.0;0.1;")
    server.closeIdleConnections()
    #expect(try await client.read() == "")
    try await server.waitForClose(ofConnection: 0)
    #expect(server.connectionCount == 1 && server.openConnectionCount == 0)
  }

  @Test func waitsForASignalAndResets() async throws {
    let (reached, proceed) = (LoopbackServer.Signal(), LoopbackServer.Signal())
    let server = try LoopbackServer(always: [.fire(reached), .wait(for: proceed), .reset])
    defer { server.stop() }
    let client = try BareClient(server)
    try await client.write(get)
    try await reached.wait()
    #expect(server.openConnectionCount == 1)
    proceed.fire()
    await #expect(throws: POSIXError(.ECONNRESET)) { try await client.read() }
  }

  @Test func noticesTheClientLeavingAndCancelsTheHandler() async throws {
    let cancelled = LoopbackServer.Signal()
    let server = try LoopbackServer { _ in
      try? await Task.sleep(for: .seconds(3600))
      cancelled.fire()
      return .hang
    }
    let client = try BareClient(server)
    try await client.write(get)
    try await server.waitForRequests(1)
    await #expect(throws: LoopbackServer.Failure.self) {
      try await server.waitForClose(ofConnection: 0, timeout: .milliseconds(20))
    }
    client.hangUp()
    try await server.waitForClose(ofConnection: 0)
    try await cancelled.wait()
  }

  @Test func generatesNoFasterThanTheClientReads() async throws {
    let pieces = Mutex(0)
    let piece = LoopbackServer.Reply.raw(Data(count: 1 << 20))
    let server = try LoopbackServer(
      always: .generate { index in
        pieces.withLock { $0 = index }
        return index < 1000 ? piece : nil
      })
    let client = try BareClient(server)
    try await client.write(get)
    try await server.waitForRequests(1)
    try await Task.sleep(for: .milliseconds(500))
    #expect(pieces.withLock { $0 } < 64)
    client.hangUp()
    try await server.waitForClose(ofConnection: 0)
  }

  @Test func answersBeforeTheBody() async throws {
    let server = try LoopbackServer(
      beforeBody: { $0.path == "/early" ? .raw("early") : nil },
      handler: { _ in [.raw("late"), .close] })
    let rest = " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n"
    #expect(try await exchange("PUT /early" + rest, with: server) == "early")
    #expect(
      try await exchange("PUT /" + rest + "x", with: server) == "HTTP/1.1 100 Status\r\n\r\nlate")
    #expect(server.requests.map(\.isComplete) == [false, true])
  }

  @Test func countsWithoutKeeping() async throws {
    let server = try LoopbackServer(recordsRequests: false, keepsBodies: false, maxBodyBytes: 1) {
      [.raw("\($0.bodyLength) \($0.body.count)"), .close]
    }
    let answer = try await exchange("PUT / HTTP/1.1\r\nContent-Length: 3\r\n\r\nabc", with: server)
    #expect(answer == "3 0")
    #expect(server.requestCount == 1 && server.requests.isEmpty)
  }

  @Test func stopsAndRestartsOnTheSamePort() async throws {
    let server = try LoopbackServer { $0.index == 0 ? .hang : [.raw("back"), .close] }
    let client = try BareClient(server)
    try await client.write(get)
    try await server.waitForRequests(1)
    server.stop()
    #expect(try await client.read() == "")
    #expect(throws: POSIXError(.ECONNREFUSED)) { try BareClient(server) }
    try server.restart()
    #expect(try await exchange(get, with: server) == "back")
  }

  @Test func stopsAndReleasesItsHandlerWithItsLastReference() async throws {
    final class Witness: Sendable {
      let released: LoopbackServer.Signal
      init(_ released: LoopbackServer.Signal) { self.released = released }
      deinit { released.fire() }
    }
    let released = LoopbackServer.Signal()
    var server: LoopbackServer? = try LoopbackServer { [witness = Witness(released)] _ in
      .wait(for: witness.released)
    }
    let client = try BareClient(server!)
    try await client.write(get)
    try await server?.waitForRequests(1)
    server = nil
    #expect(try await client.read() == "")
    try await released.wait()
  }

  @Test func servesManyConnectionsAtOnce() async throws {
    let all = LoopbackServer.Signal()
    let server = try LoopbackServer { [.wait(for: all), .raw($0.target), .close] }
    defer { server.stop() }
    let clients = try (0..<50).map { _ in try BareClient(server) }
    for (index, client) in clients.enumerated() {
      try await client.write("GET /\(index) HTTP/1.1\r\n\r\n")
    }
    try await server.waitForRequests(clients.count)
    all.fire()
    for (index, client) in clients.enumerated() { #expect(try await client.read() == "/\(index)") }
  }

  @Test func makesURLs() throws {
    let server = try LoopbackServer(always: .close)
    let root = "http://127.0.0.1:\(server.port)"
    let urls = [
      server.baseURL, server.url("/a%2F?b"), server.url("a b"), server.url("/[%zz]#a#b\0"),
    ]
    #expect(urls.prefix(3).map(\.absoluteString) == [root, root + "/a%2F?b", root + "/a%20b"])
  }
}
