import Endpoints
import EndpointsTesting
import Foundation
import TestSupport
import Testing

@Suite struct CurlCommandTests {
  @Test(.enabled(if: Nginx.isSupported)) func aShellSendsWhatTheLibrarySends() async throws {
    let server = try LoopbackServer(always: .status(200))
    let folder = try ScratchFolder()
    let nasty = "@x '\u{301}\"$(touch hacked)`touch hacked`\\n%s; {a,b}"
    let file = try folder.write("0123456789", to: "it's $(touch hacked)")
    let bodies: [(RequestMethod, RawBody?)] = [
      (.get, nil), (.head, nil), (.post, nil), (.delete, nil), (.put, RawBody()),
      (.post, RawBody(nasty + "\n" + nasty + "\n")),
      ("A'`B", RawBody(Data([0x2D] + Array(0...255)))),
      (.put, RawBody(Data(repeating: 0x61, count: 2 << 20))),
      (.put, RawBody(concatenating: [RawBody("-a"), .file(file), .file(file, range: 2..<5)])),
    ]
    let executor = ExecutorKind.curl.make()
    for (method, body) in bodies {
      var request = RawRequest(
        method: method, url: server.url("/a/../b'$(c)"), headers: ["X-A": nasty, "X-Empty": ""],
        body: body)
      request.appendQueryItem(name: "q", value: nasty)
      _ = try await executor.execute(request)
      let script = try folder.write(request.curlCommand(includingSecrets: true), to: "run.sh")
      let shell = try await ChildProcess.run(
        ["sh", script.path], in: folder.url, environment: ["no_proxy": "*"])
      #expect(shell.status == 0, "\(shell.errors)")
      let pair = server.requests.suffix(2).map {
        ([$0.method, $0.target] + $0.headers.map { "\($0): \($1)" }.sorted(), $0.body)
      }
      #expect(pair[0].0 == pair[1].0)
      #expect(pair[0].1 == pair[1].1)
    }
    #expect(try server.requestCount == bodies.count * 2 && !folder.names().contains("hacked"))
  }

  @Test func hidesSecretsUnlessAsked() {
    var request = RawRequest(
      method: .post, url: URL(string: "https://a.example/p?key=s")!, headers: [.authorization: "s"],
      body: .pieces("s"))
    #expect(
      request.curlCommand() == """
        curl --globoff --path-as-is -X 'POST' 'https://a.example/p?key=REDACTED' \
        -H 'Authorization: REDACTED' -H 'Accept: */*' -H 'User-Agent: Endpoints/1.0' \
        -H 'Content-Type: application/octet-stream' -H 'Expect:' --compressed --data-raw 'REDACTED'
        """)
    #expect(request.curlCommand(includingSecrets: true).hasPrefix("{ cat; } | curl "))
    request.headers["@file"] = "\n"
    #expect(request.curlCommand().hasPrefix("# the header name"))
  }
}
