import Foundation
import TestSupport
import Testing

#if os(Linux)
  /// Runs the compiler on small programs. Each mistake has a correct twin, which must compile.
  @Suite struct CompileTimeTests {
    private static let prelude = """
      import Endpoints
      import Foundation
      struct A: WebService { let baseURL: URL }
      struct B: WebService { let baseURL: URL }
      struct Opaque: Sendable {}
      struct InA: Endpoint { typealias Service = A; static let definition = Definition<Self>(path: "") }
      """

    private static func endpoint(_ arguments: String = #"path: """#, _ members: String) -> String {
      "struct NAME: Endpoint { static let definition = Definition<Self>(\(arguments)); \(members) }"
    }

    /// Each has `HOLE` where the right or the wrong spelling goes.
    private static let cases: [(template: String, right: String, wrong: String)] = [
      (endpoint(#"path: "\(path: \.HOLE)""#, "let id: Int"), "id", "di"),
      (endpoint(#"path: "\(path: \.id)""#, "let id: HOLE"), "Int", "Int?"),
      (endpoint(#"path: "\(path: \.id)""#, "let id: HOLE"), "Int", "Opaque"),
      (endpoint(#"path: "\(HOLE)""#, ""), "constant: 1", "1"),
      (
        endpoint(#"path: "", parameters: [.query("k", path: \.k)]"#, "let k: HOLE"), "[Int]?",
        "Opaque"
      ),
      (endpoint(#"path: "", headers: ["K": .field(path: \.k)]"#, "let k: HOLE"), "Int?", "Opaque"),
      (endpoint(#"path: """#, "let body: HOLE"), "[Int]", "Opaque"),
      (endpoint(#"path: """#, "let headers: HOLE"), "[RequestHeader]", "[String: String]"),
      (endpoint(#"path: """#, "let baseURL: HOLE"), "URL?", "String"),
      (endpoint(#"path: """#, "let queryItems: HOLE"), "[URLQueryItem]", "[String: String]"),
      (endpoint(#"path: """#, "typealias Response = HOLE"), "ResponseBytes", "Opaque"),
      (
        "struct NAME: WebService { let baseURL: URL; let headers: HOLE }", "[RequestHeader]",
        "[String: String]"
      ),
      ("struct NAME: WebService { let baseURL: URL; typealias Envelope = HOLE }", "Never", "Int"),
      ("func NAME(c: EndpointClient<HOLE>) async throws { try await c.send(InA()) }", "A", "B"),
      (
        "func NAME(c: EndpointClient<A>) HOLE { try c.sendBlocking(InA()) }", "throws",
        "async throws"
      ),
    ]

    /// The indices of the programs that the compiler finds an error in.
    private func rejected(_ programs: [String], flags: [String] = []) async throws -> (
      Set<Int>, String
    ) {
      let folder = try ScratchFolder()
      let lines = programs.enumerated().map { $1.replacingOccurrences(of: "NAME", with: "T\($0)") }
      let file = try folder.write(
        (lines + [Self.prelude]).joined(separator: "\n"), to: "cases.swift")
      let products = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath()
        .deletingLastPathComponent()
      let outcome = try await ChildProcess.run(
        [
          "swiftc", "-typecheck", "-swift-version", "6", "-I", products.path + "/Modules",
          file.path,
        ] + flags)
      let numbers = outcome.errors.matches(of: /cases\.swift:(\d+):\d+: error/).map {
        Int($0.1)! - 1
      }
      #expect((outcome.status == 0) == numbers.isEmpty, "\(outcome.errors)")
      return (Set(numbers), outcome.errors)
    }

    @Test func rejectsEachMistakeAndAcceptsItsCorrection() async throws {
      func programs(_ spelling: KeyPath<(template: String, right: String, wrong: String), String>)
        -> [String]
      {
        Self.cases.map { $0.template.replacingOccurrences(of: "HOLE", with: $0[keyPath: spelling]) }
      }
      let (wronglyRejected, output) = try await rejected(programs(\.right))
      #expect(wronglyRejected.isEmpty, "\(output)")
      #expect(try await rejected(programs(\.wrong)).0 == Set(Self.cases.indices))
    }
  }
#endif
