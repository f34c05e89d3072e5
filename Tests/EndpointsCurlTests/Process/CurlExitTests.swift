#if os(Linux)
  import Foundation
  import TestSupport
  import Testing

  /// A TLS library frees its state at exit, which must not happen under the executor's thread.
  @Suite(.serialized) struct CurlExitTests {
    private static let runs = repetitions("ENDPOINTS_EXIT_RUNS", standard: 40)

    private let nginx: Nginx

    init() async throws { nginx = try await Nginx.shared }

    @Test func aProgramThatEndsDuringACallKeepsItsStatus() async throws {
      var wrong: [String] = []
      for run in 0..<Self.runs {
        // The system's authorities take long to load, which widens the race.
        wrong += try await wrongEnd(
          of: "exitDuringCall", status: run % 2 * 7, milliseconds: 1 + run / 2 % 20,
          trustsNginx: run.isMultiple(of: 3))
      }
      #expect(wrong.isEmpty, "\(wrong.count) of \(Self.runs) runs")
    }

    @Test(arguments: [
      "exitDuringStart", "exitDuringManyCalls", "exitDuringLaterCall", "exitAfterDrop",
      "exitOnLoop",
    ])
    func otherWaysToEndKeepTheStatus(scenario: String) async throws {
      let runs = max(2, Self.runs / 4)
      var wrong: [String] = []
      for run in 0..<runs {
        wrong += try await wrongEnd(of: scenario, status: run % 2 * 7, milliseconds: 1 + run % 20)
      }
      #expect(wrong.isEmpty, "\(wrong.count) of \(runs) runs")
    }

    @Test func anExitHandlerCanStillMakeACleartextCall() async throws {
      let run = try await ProbeRun(
        "callAtExit",
        [
          "url": nginx.url(.tls, "/hello"), "cleartext": nginx.url(.cleartext), "status": 0,
          "authority": nginx.certificates.authority.certificate.path,
        ])
      #expect(try run.text("answer") == "hello")
    }

    @Test func anExitHandlerThatWaitsForAnHTTPSCallGetsAnError() async throws {
      let run = try await ProbeRun(
        "taskAtExit",
        [
          "url": nginx.url(.tls, "/hello"), "status": 0,
          "authority": nginx.certificates.authority.certificate.path,
        ], timeout: .seconds(40))
      #expect(try run.text("error").contains("the process is exiting"))
    }

    /// Nothing if the program ends with `status`, and otherwise how it did end.
    private func wrongEnd(
      of scenario: String, status: Int, milliseconds: Int, trustsNginx: Bool = true
    ) async throws -> [String] {
      var arguments: [String: any CustomStringConvertible] = [
        "url": nginx.url(.tls, "/hello"), "status": status, "milliseconds": milliseconds,
      ]
      if trustsNginx { arguments["authority"] = nginx.certificates.authority.certificate.path }
      let outcome = try await ProbeRun(scenario, arguments, timeout: .seconds(60)).outcome
      return outcome.status == status ? [] : ["status \(outcome.status) \(outcome.errors)"]
    }
  }
#endif
