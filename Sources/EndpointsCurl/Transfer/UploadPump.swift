#if os(Linux)
  import Endpoints
  import FoundationEssentials

  /// Reads a file or stream body in a task of its own, one chunk for each demand, so that neither
  /// the disk nor the user's code runs on the loop.
  final class UploadPump: Sendable {
    enum Event: Sendable {
      case opened(length: Int64?)
      /// A chunk, or nil for the end.
      case read(Data?, pass: Int)
      case failed(any Error)
    }

    private let demands: AsyncStream<Int>.Continuation
    private let task: Task<Void, Never>

    /// Create it in the caller's task, so that the body's sequence sees the caller's task-local values.
    init(_ body: RawBody, report: @escaping @Sendable (Event) -> Void) {
      let (passes, demands) = AsyncStream.makeStream(of: Int.self)
      self.demands = demands
      task = Task(executorPreference: OffPool.executor) {
        do { try await Self.serve(passes, from: body, report: report) } catch {
          report(.failed(error))
        }
      }
    }

    deinit {
      demands.finish()
      task.cancel()
    }

    /// The first demand opens the body. Each later one reads a chunk, from the start in a new pass.
    func demand(pass: Int) { demands.yield(pass) }

    private static func serve(
      _ passes: AsyncStream<Int>, from body: RawBody, report: (Event) -> Void
    ) async throws {
      var passes = passes.makeAsyncIterator()
      guard var currentPass = await passes.next(isolation: #isolation) else { return }
      var reader = try await BodyReader(opening: body)
      let length = reader.length
      report(.opened(length: length))
      while let pass = await passes.next(isolation: #isolation) {
        if pass != currentPass {
          (reader, currentPass) = (try await BodyReader(opening: body), pass)
          guard reader.length == length else {
            throw TransportError(
              .fileAccess, "the body's file changed size while it was being sent.")
          }
        }
        report(.read(try await reader.next(), pass: pass))
      }
    }
  }
#endif
