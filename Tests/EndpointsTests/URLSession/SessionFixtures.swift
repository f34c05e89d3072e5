#if URLSession || canImport(Darwin)
  import Endpoints
  import EndpointsTesting
  import Foundation
  import TestSupport
  import Testing
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  /// What the URLSession tests share.
  enum SessionFixtures {
    /// The `TransportError` that `work` throws, or nil if it succeeds.
    static func failure(of work: () async throws -> some Any) async throws -> TransportError? {
      do {
        _ = try await work()
        return nil
      } catch let error as TransportError {
        return error
      }
    }

    static func bytes(_ count: Int) -> Data {
      let block = Data((0..<251).map { UInt8($0) })
      var data = Data()
      while data.count < count { data.append(block) }
      return Data(data.prefix(count))
    }

    static func stream(_ chunks: [Data], length: Int64? = nil) -> RawBody {
      let sequence = AsyncStream<Data> { continuation in
        for chunk in chunks { continuation.yield(chunk) }
        continuation.finish()
      }
      return .stream(sequence, length: length)
    }

    /// Whether this process was started by `rerun`.
    static let isRerun = ProcessInfo.processInfo.environment["ENDPOINTS_RERUN"] != nil

    /// Runs the calling test again, alone in a process whose state it may change or count.
    static func rerun(
      _ test: String = #function, through prefix: [String] = [], environment: [String: String] = [:]
    ) async throws {
      let program = try FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/exe")
      let name = String(test.prefix { $0 != "(" })
      let outcome = try await ChildProcess.run(
        prefix + [program, "--testing-library", "swift-testing", "--filter", name],
        environment: environment.merging(["ENDPOINTS_RERUN": "1"]) { $1 }, timeout: .seconds(300))
      let log = outcome.output + outcome.errors
      let hasPassed = outcome.status == 0 && log.contains("\(test) passed")
      #expect(hasPassed, "\(log)")
    }
  }
#endif
