import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension ConformanceCase {
  static let requestCases: [ConformanceCase] = [
    ConformanceCase("request.methodsAreSentAsGiven") { trial in
      for name in ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND"] {
        trial.trying(name)
        let seen = try await trial.received(RequestMethod(rawValue: name))
        try require("the method", seen.method, is: name)
      }
    },
    ConformanceCase("request.targetsAreSentExactly") { trial in
      let targets = [
        "/", "/a%20b%2Fc/%C3%A9/50%25/x%3Fy%23z", "/a//b/", "//a",
        "/m/7:run;v=1,2@x", "/?", "/?k=&k=x%2By%20%26z%3D1&flag", "/?a=b+c/d?e", "/%c3%a9%7E",
        "/?rows%5B0%5D=%FF", "/" + String(repeating: "long/", count: 1600),
      ]
      for target in targets {
        try require("the target", await trial.received { $0.target = target }.target, is: target)
      }
    },
    ConformanceCase("request.dotSegmentsAreNeverCollapsed") { trial in
      for target in ["/a/./b/../c", "/a/%2E%2E/%2e/b"] {
        do {
          try require("the target", await trial.received { $0.target = target }.target, is: target)
        } catch let error as TransportError where error.kind == .unsupported {
          try require("mayHaveBeenSent", error.mayHaveBeenSent, is: false)
        }
      }
    },
    ConformanceCase("request.defaultHeadersAreSent") { trial in
      let server = try trial.server()
      try await trial.send(server.request(.post, body: RawBody(Payload.bytes(2 << 20))))
      try require("the number of requests", server.requestCount, is: 1)
      let seen = server.requests[0]
      let expected = [
        ("Host", [server.authority]), ("Accept", ["*/*"]), ("Expect", []),
        ("User-Agent", [RawRequest.defaultUserAgent]),
        ("Content-Type", ["application/octet-stream"]),
      ]
      for (name, values) in expected { try require(name, seen.headerValues(name), is: values) }
    },
    ConformanceCase("request.nothingElseIsAdded") { trial in
      let usual = ["accept", "accept-encoding", "host", "user-agent"]
      for (method, extra) in [(RequestMethod.get, []), (.post, ["content-length"])] {
        let names = try await trial.received(method).headers.map { $0.name.lowercased() }
        try require("a \(method)'s headers", names.sorted(), is: (usual + extra).sorted())
      }
    },
    ConformanceCase("request.usersHeadersWin") { trial in
      let headers: RawHeaders = [
        "accept": "text/csv", "User-Agent": "Mine/2", "Content-Type": "text/x-mine",
        "Accept-Language": "fi", "Host": "api.example", "Authorization": "Bearer a.b",
        "Cookie": "a=1; b=2", "X-Text": "a\tb: \"c\"; d", "X-Name": "Zoë",
      ]
      let seen = try await trial.received(.put, headers: headers, body: RawBody("x"))
      for (name, value) in headers {
        try require(name.name, seen.headerValues(name.name), is: [value])
      }
    },
    ConformanceCase("request.emptyHeaderValuesAreSent") { trial in
      let headers: RawHeaders = ["X-Empty": "", "X-Blank": "  ", "Accept": ""]
      let seen = try await trial.received(headers: headers)
      for (name, _) in headers { try require(name.name, seen.headerValues(name.name), is: [""]) }
    },
    ConformanceCase("request.headersKeepOrderCaseAndRepeats") { trial in
      let headers: RawHeaders = ["x-z": "1", "X-A": "2", "x-z": "3", "X-mIx": "4"]
      let lines = try await trial.received(headers: headers).headers.map {
        "\($0.name)=\($0.value)"
      }
      try require(
        "the headers", lines.filter { $0.lowercased().hasPrefix("x-") },
        is: ["x-z=1", "X-A=2", "x-z=3", "X-mIx=4"])
    },
    ConformanceCase("request.framingIsTheExecutors") { trial in
      let headers: RawHeaders = ["Content-Length": "99", "Transfer-Encoding": "chunked"]
      for (method, body) in [(RequestMethod.post, RawBody("abc")), (.get, nil)] {
        trial.trying("\(method)")
        let seen = try await trial.received(method, headers: headers, body: body)
        try require("Content-Length", seen.header("Content-Length"), is: body.map { _ in "3" })
        try require("Transfer-Encoding", seen.header("Transfer-Encoding"), is: nil)
      }
    },
    ConformanceCase("request.noBodyHasLengthZero") { trial in
      for method in [RequestMethod.post, .put, .patch] {
        trial.trying("\(method)")
        let seen = try await trial.received(method)
        try require("Content-Length", seen.headerValues("Content-Length"), is: ["0"])
      }
    },
    ConformanceCase("request.invalidHeadersAreRefused") { trial in
      for value in ["a\r\nX-Injected: 1", "a\nb", "a\rb", "a\0b"] {
        try await trial.requireRefusal(mentioning: "X-Field") { $0.headers["X-Field"] = value }
      }
      for name in ["", "X Field", "X:Y", "X\r\nY", "Né"] {
        try await trial.requireRefusal(mentioning: "header name") {
          $0.headers[HeaderName(name: name)] = "1"
        }
      }
      try await trial.requireRefusal(mentioning: "Content-Type") {
        $0.method = .post
        $0.body = RawBody("x", contentType: "a/b\r\nX-Injected: 1")
      }
    },
    ConformanceCase("request.invalidMethodsAreRefused") { trial in
      for name in ["", "GET /other", "GET\r\n"] {
        try await trial.requireRefusal(mentioning: "method") {
          $0.method = RequestMethod(rawValue: name)
        }
      }
      for method in [RequestMethod.get, .head] {
        try await trial.requireRefusal(mentioning: "body") {
          $0.method = method
          $0.body = RawBody("x")
        }
      }
    },
    ConformanceCase("request.invalidURLsAreRefused") { trial in
      try await trial.requireRefusal(mentioning: "scheme") { $0.scheme = "gopher" }
      try await trial.requireRefusal(mentioning: "password") {
        $0.authority = "user:secret@" + $0.authority
      }
      // A full-width 1, so that an executor that maps the name to ASCII still stays on loopback.
      try await trial.requireRefusal(mentioning: "ASCII") {
        $0.authority = "\u{FF11}" + $0.authority.dropFirst()
      }
      for target in ["/a b", "/a\r\nX-Injected: 1", "/50%", "/é"] {
        try await trial.requireRefusal(mentioning: "target") { $0.target = target }
      }
    },
  ]
}

extension ConformanceTrial {
  fileprivate func requireRefusal(
    mentioning word: String, of spoil: (inout RawRequest) -> Void
  ) async throws {
    let server = try server()
    var request = server.request()
    spoil(&request)
    trying("a bad \(word)")
    let error = try await requireError(InvalidRequestError.self) { try await send(request) }
    try require(error, mentions: word)
    try require("the number of connections", server.connectionCount, is: 0)
  }
}
