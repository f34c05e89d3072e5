import Foundation

/// Starts the programs in the `Python` folder beside this file.
enum HTTP2Program {
  /// Returns once the program has printed its first line.
  static func start(_ name: String, arguments: [String]) async throws -> ChildProcess {
    let file = URL(fileURLWithPath: #filePath).deletingLastPathComponent()
      .appendingPathComponent("Python/\(name).py")
    // Without -B, Python would leave its caches among the sources.
    let process = try ChildProcess(["/usr/bin/python3", "-B", file.path] + arguments)
    try await process.waitUntilReady(package: "python3-h2") { process.output.hasSuffix("\n") }
    return process
  }
}
