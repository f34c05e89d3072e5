#if URLSession || canImport(Darwin)
  import Endpoints
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  struct URLRequestBridgeTests {
    private let url = URL(string: "https://api.example/a%2Fb?q=50%25")!

    @Test func keepsTheMethodURLHeadersAndBody() throws {
      let raw = RawRequest(
        method: "PROPFIND", url: url,
        headers: ["X-Tag": "a", "x-tag": "b", .cookie: "a=1", .cookie: "b=2", .contentLength: "9"],
        body: RawBody("hi"), options: RequestOptions(idleTimeout: .seconds(5)))
      let request = try URLRequest(raw)
      let names = ["X-Tag", "Cookie", "Content-Length", "Content-Type", "Accept"]
      let values = names.map { request.value(forHTTPHeaderField: $0) ?? "none" }
      #expect(values == ["a, b", "a=1; b=2", "none", "text/plain; charset=utf-8", "*/*"])
      #expect(request.httpMethod == "PROPFIND")
      #expect(request.url == url)
      #expect(request.httpBody == Data("hi".utf8))
      #expect(request.timeoutInterval == 5)
    }

    @Test func givesATimeoutThatFoundationCanUse() throws {
      for (limit, range) in [(TimeLimit.unlimited, 1e6...1e9), (.milliseconds(200), 1...1)] {
        let request = try URLRequest(
          RawRequest(url: url, options: RequestOptions(idleTimeout: limit)))
        #expect(range.contains(request.timeoutInterval))
      }
    }

    @Test func readsFilesIntoTheBody() throws {
      let folder = try ScratchFolder()
      defer { withExtendedLifetime(folder) {} }
      let file = try folder.write("0123456789", to: "digits")
      let body = RawBody(concatenating: [.file(file, range: 2..<5), RawBody("-"), .file(file)])
      let request = try URLRequest(RawRequest(method: .post, url: url, body: body))
      #expect(request.httpBody == Data("234-0123456789".utf8))
    }

    @Test func refusesWhatItCannotHold() async throws {
      let folder = try ScratchFolder()
      defer { withExtendedLifetime(folder) {} }
      let cases: [(RawBody, TransportError.Kind)] = [
        (SessionFixtures.stream([]), .unsupported),
        (.file(folder.file("missing")), .fileAccess),
        (.file(try folder.write("abc", to: "short"), range: 1..<9), .fileAccess),
      ]
      for (body, kind) in cases {
        let raw = RawRequest(method: .post, url: url, body: body)
        let error = try await SessionFixtures.failure { try URLRequest(raw) }
        #expect(error?.kind == kind)
      }
      #expect(throws: InvalidRequestError.self) {
        try URLRequest(RawRequest(url: url, headers: ["X-Tag": "a\r\nb: c"]))
      }
    }

    @Test func takesAResponseFromAnotherStack() throws {
      let cookies = ["a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Path=/", "b=2"]
      let fields = ["Set-Cookie": cookies.joined(separator: ", "), "Vary": "Accept, Origin"]
      let fetched = try #require(
        HTTPURLResponse(url: url, statusCode: 404, httpVersion: nil, headerFields: fields))
      let response = RawResponse(fetched, body: Data("gone".utf8))
      #expect(response.head.status == 404)
      #expect(response.head.url == url)
      #expect(response.head.headers.values(for: .setCookie) == cookies)
      #expect(response.head.headers["vary"] == "Accept, Origin")
      #expect(response.body.data == Data("gone".utf8))
    }
  }
#endif
