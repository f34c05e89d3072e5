import EndpointsTesting
import Foundation
import Synchronization

/// A program that a test started. It and its descendants end on `stop()`, when this object goes, or
/// when the test process dies.
public final class ChildProcess: Sendable {
  /// How a program ended.
  public struct Outcome: Sendable {
    /// The exit code, or 128 plus the number of the signal that ended it.
    public let status: Int
    public let output: String
    public let errors: String
  }

  private final class Fate: Sendable {
    let status = Mutex<Int?>(nil)
    let ended = LoopbackServer.Signal()
  }

  /// Leaves a watcher behind that ends the process group, then becomes the program.
  private static let script = """
    exec 3<&0 </dev/null >"$1/output" 2>"$1/errors"
    (read -r _ <&3; kill -KILL -$$) &
    cd "$2" || exit 126
    shift 2
    exec "$@" 3<&-
    """

  public let pid: pid_t
  private let name: String
  private let lifeline: Mutex<Lifeline?>
  private let folder: ScratchFolder
  private let fate = Fate()

  /// Starts `command`, whose first word is looked up on the PATH. No shell reads the words.
  ///
  /// The environment is this process's, without proxy settings, and then `environment`.
  public init(
    _ command: [String], in directory: URL? = nil, environment: [String: String] = [:]
  ) throws {
    var variables = ProcessInfo.processInfo.environment.filter {
      !$0.key.lowercased().hasSuffix("_proxy")
    }
    variables["PATH", default: "/usr/bin:/bin"] += ":/usr/sbin:/sbin"
    variables.merge(environment) { $1 }
    name = command.first ?? ""
    folder = try ScratchFolder()
    let started = try Lifeline(
      script: Self.script, arguments: [folder.path, directory?.path ?? folder.path] + command,
      environment: variables)
    pid = started.pid
    lifeline = Mutex(started)
    Thread.detachNewThread { [pid, fate] in
      var raw: Int32 = 0
      while waitpid(pid, &raw, 0) < 0, errno == EINTR {}
      let signal = Int(raw & 0x7F)
      fate.status.withLock { $0 = signal == 0 ? Int(raw >> 8 & 0xFF) : 128 + signal }
      fate.ended.fire()
    }
  }

  /// Runs `command` to its end, whatever its status.
  public static func run(
    _ command: [String], in directory: URL? = nil, environment: [String: String] = [:],
    timeout: Duration = .seconds(120)
  ) async throws -> Outcome {
    try await ChildProcess(command, in: directory, environment: environment).wait(timeout: timeout)
  }

  /// What the program has written to standard output so far.
  public var output: String { folder.text("output") }

  /// What the program has written to standard error so far.
  public var errors: String { folder.text("errors") }

  /// Waits for the program to end. It is stopped if the wait times out or is cancelled.
  @discardableResult
  public func wait(timeout: Duration = .seconds(120)) async throws -> Outcome {
    defer { stop() }
    do {
      try await fate.ended.wait(timeout: timeout)
    } catch is LoopbackServer.Failure {
      throw SetupError("\(name) did not end within \(timeout).\n\(errors)")
    }
    return Outcome(status: fate.status.withLock { $0 ?? -1 }, output: output, errors: errors)
  }

  /// Waits until a server is ready, and fails at once if it ends instead.
  public func waitUntilReady(package: String, _ isReady: () -> Bool) async throws {
    try await eventually("\(name) to start.\n\(errors)") {
      if let status = fate.status.withLock({ $0 }) {
        throw SetupError(
          "\(name) ended with status \(status). Is \(package) installed?\n\(output)\(errors)")
      }
      return isReady() ? true : nil
    }
  }

  /// Has the program and its descendants killed. `wait()` tells when that has happened.
  public func stop() { lifeline.withLock { $0 = nil } }
}
