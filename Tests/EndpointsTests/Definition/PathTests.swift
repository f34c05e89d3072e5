import Endpoints
import Foundation
import Testing

@Suite struct PathTests {
  private struct Place: Endpoint {
    @TaskLocal static var path: PathTemplate<Place> = ""
    static var definition: Definition<Self> { Definition(path: path) }
    var value = "7"
  }

  private func target(_ path: PathTemplate<Place>, _ value: String = "7", base: String = "")
    async throws -> String
  {
    let client = PlainService(baseURL: URL(string: "http://h.example" + base)!).answering()
    return try await Place.$path.withValue(path) {
      try await client.rawRequest(for: Place(value: value)).target
    }
  }

  @Test(arguments: [
    ("/api/v1", "pets", "/api/v1/pets"), ("/api/v1/", "pets", "/api/v1/pets"),
    ("/api/v1", "/pets", "/api/v1/pets"), ("/api/v1/", "/pets", "/api/v1/pets"),
    ("/api/v1", "", "/api/v1"), ("/api/v1/", "", "/api/v1/"), ("", "", "/"),
    ("/api", "pets/", "/api/pets/"), ("/api?k=1%202#top", "pets", "/api/pets?k=1%202"),
    ("?k=1", "b?uploads", "/b?k=1&uploads"), ("", "a b/é#/50%/%2F", "/a%20b/%C3%A9%23/50%25/%2F"),
  ])
  func joinsTheBaseAndThePath(base: String, path: String, expected: String) async throws {
    #expect(try await target(PathTemplate(stringLiteral: path), base: base) == expected)
  }

  @Test(arguments: [
    ("a b/c", "a%20b%2Fc"), ("é", "%C3%A9"), ("50%", "50%25"), ("x?y#z", "x%3Fy%23z"),
    ("%2F", "%252F"), ("-._~", "-._~"), ("...", "..."), ("a+b:@", "a%2Bb%3A%40"),
  ])
  func escapesAValueOnce(value: String, expected: String) async throws {
    #expect(try await target("\(path: \.value)", value) == "/" + expected)
  }

  @Test func placesValuesAmongLiterals() async throws {
    let cases: [(PathTemplate<Place>, String)] = [
      ("notes\(path: \.value)", "/notes/7"), ("f/\(path: \.value).json", "/f/7.json"),
      ("m/\(path: \.value):run", "/m/7:run"), ("v\(inline: \.value)", "/v7"),
      ("\(path: \.value)\(path: \.value)/x", "/7/7/x"), ("a\(constant: "b/c")", "/a/b%2Fc"),
      ("s?q=\(inline: \.value)&r", "/s?q=7&r"),
    ]
    for (path, expected) in cases { #expect(try await target(path) == expected) }
    #expect(try await target("\(segments: \.value)", "a b//c") == "/a%20b//c")
    #expect(try await target("s?q=\(inline: \.value)", "a&b") == "/s?q=a%26b")
  }

  @Test func refusesAValueThatWouldNameAnotherResource() async throws {
    var cases: [(PathTemplate<Place>, String)] = ["a/../b", "./a", "a/.."].map {
      ("\(segments: \.value)", $0)
    }
    for value in ["", ".", ".."] {
      cases += [("\(path: \.value)", value), ("\(segments: \.value)", value)]
      cases += [("a/\(inline: \.value)", value)]
    }
    for (path, value) in cases {
      let error = try await failure(PlainService.Failure.self) { try await target(path, value) }
      #expect(error.invalidMessage.hasPrefix("Place: the path cannot be encoded: a path value"))
    }
  }

  @Test func refusesAWholeURLAsThePath() async throws {
    let error = try await failure(PlainService.Failure.self) { try await target("https://b/c") }
    #expect(error.invalidMessage.contains("baseURL"))
  }

  @Test(arguments: [
    (PlainService(host: "a.example"), "https://a.example/"),
    (PlainService(scheme: "HTTP", host: "a.example", port: 81), "http://a.example:81/"),
    (PlainService(host: "::1", port: 81), "https://[::1]:81/"),
    (PlainService(baseURL: URL(string: "HTTP://a.example")!), "http://a.example/"),
  ])
  func makesAURLFromParts(service: PlainService, expected: String) async throws {
    #expect(try await service.answering().rawRequest(for: Place()).url?.absoluteString == expected)
  }

  @Test(arguments: [
    (PlainService(scheme: "ftp", host: "a"), "https://"),
    (PlainService(host: "é.example"), "Punycode"),
    (PlainService(host: ""), "no host"), (PlainService(host: "a/b"), "character /"),
    (PlainService(host: "a", port: -1), "port"), (PlainService(host: "a", port: 65536), "port"),
    (PlainService(host: "[x]"), "IPv6"),
    (PlainService(baseURL: URL(string: "https://me:hunter2@a/")!), ".basic("),
    (PlainService(baseURL: URL(string: "a.example/api")!), "no scheme"),
    (PlainService(baseURL: URL(filePath: "/etc")), "scheme file"),
  ])
  func explainsABadAddress(service: PlainService, hint: String) async throws {
    let client = service.answering()
    let error = try await failure(PlainService.Failure.self) { try await client.send(Place()) }
    #expect(error.invalidMessage.contains(hint))
    #expect(!"\(error) \(client)".contains("hunter2"))
  }
}
