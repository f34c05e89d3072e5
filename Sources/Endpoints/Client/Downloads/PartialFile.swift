#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif
#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// The file that a download grows in, beside its destination so that a rename can replace that.
///
/// A resumable one is `NAME.endpoints-partial`, with its record in `NAME.endpoints-resume`.
struct PartialFile: Sendable {
  private let destination: URL
  private let file: DiskFile
  private let resumable: (resource: String, recordURL: URL)?
  /// Those of the file to be replaced, if there is one.
  private let permissions: mode_t?
  private var record: ResumeRecord?
  private(set) var size: Int64 = 0

  /// With a `resource`, this takes up what an earlier download of it left.
  init(for destination: URL, resource: String?) async throws {
    self.destination = destination
    let permissions = try await DiskFile.run { try Self.permissions(toReplace: destination) }
    self.permissions = permissions
    let folder = destination.absoluteURL.deletingLastPathComponent()
    func sibling(_ name: String) -> URL {
      folder.appending(path: name, directoryHint: .notDirectory)
    }
    do {
      if let resource {
        // File names are limited to 255 bytes.
        let name = destination.lastPathComponent
        let stem = name.utf8.count <= 230 ? name : ResumeRecord.fingerprint(name)
        resumable = (resource, sibling(stem + ".endpoints-resume"))
        file = try await DiskFile.open(sibling(stem + ".endpoints-partial"), for: .updating)
      } else {
        resumable = nil
        file = try await DiskFile.open(
          sibling(".\(UUID().uuidString).endpoints-partial"),
          for: .creating(permissions: Int(permissions ?? 0o666)))
      }
    } catch let error as TransportError {
      guard let cause = error.underlyingError as? POSIXError else { throw error }
      throw DiskFile.failure("write", destination, code: cause.code.rawValue)
    }
    if let resumable {
      size = try await lock()
      record = await Self.readRecord(at: resumable.recordURL)
        .flatMap { $0.describes(resumable.resource) ? $0 : nil }
    }
    // Replacing a private file must not make it public. Some file systems have no permissions.
    if let permissions { try? await file.perform("write") { fchmod($0, permissions | 0o600) } }
  }

  var resumePoint: ResumePoint? {
    size > 0 ? record.map { ResumePoint(record: $0, offset: size) } : nil
  }

  /// Empties the file for a new response. The old record goes first and the new one comes last, so
  /// that a crash never leaves bytes under a record that is not theirs.
  mutating func restart(for head: ResponseHead?, total: Int64?) async throws {
    guard let (resource, recordURL) = resumable else { return }
    record = nil
    await Self.remove(recordURL)
    if size > 0 { try await file.perform("write") { ftruncate($0, 0) } }
    size = 0
    guard let head, let new = ResumeRecord(resource: resource, head: head, total: total) else {
      return
    }
    let encoder = JSONEncoder()
    encoder.outputFormatting = .sortedKeys
    try await DiskFile.open(recordURL, for: .creating(permissions: 0o666))
      .write(encoder.encode(new), at: 0)
    record = new
  }

  mutating func append(_ chunk: Data) async throws {
    try await file.write(chunk, at: size)
    size += Int64(chunk.count)
  }

  func commit() async throws {
    let (source, target) = (try DiskFile.path(of: file.url), try DiskFile.path(of: destination))
    if let permissions { try? await file.perform("write") { fchmod($0, permissions) } }
    // The record goes while the lock still covers its name.
    if let resumable { await Self.remove(resumable.recordURL) }
    _ = try await DiskFile.run { [destination] in
      try DiskFile.check("write", destination) { rename(source, target) }
    }
  }

  /// Removes the file, unless a later download can go on from it.
  func abandon() async {
    // Bytes of another resource, or under a later release's record, stay until they are replaced.
    if resumable != nil, size > 0, record != nil || size == file.sizeWhenOpened { return }
    if let resumable { await Self.remove(resumable.recordURL) }
    await Self.remove(file.url)
  }

  /// Keeps other downloads out until this one ends, and returns the file's size.
  private func lock() async throws -> Int64 {
    let path = try DiskFile.path(of: file.url)
    let size = try await file.withDescriptor { descriptor -> Int64? in
      // The file may have been committed by its last holder between our open and our lock.
      var (held, named) = (stat(), stat())
      guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK,
        fstat(descriptor, &held) == 0, stat(path, &named) == 0, held.st_ino == named.st_ino
      else { return nil }
      return Int64(held.st_size)
    }
    guard let size else {
      throw TransportError(
        .fileAccess, "another download is writing \(destination.path).", mayHaveBeenSent: false)
    }
    return size
  }

  /// The permissions of the file that is there, if one is. Anything but a file is refused.
  private static func permissions(toReplace url: URL) throws -> mode_t? {
    var status = stat()
    guard stat(try DiskFile.path(of: url), &status) == 0 else {
      if errno != ENOENT { throw DiskFile.failure("write", url, code: errno) }
      if url.hasDirectoryPath { throw DiskFile.failure("write", url, code: EISDIR) }
      return nil
    }
    try DiskFile.requireRegularFile(status, "write", url)
    return status.st_mode & 0o777
  }

  /// A record that is missing or damaged only means starting again.
  private static func readRecord(at url: URL) async -> ResumeRecord? {
    try? JSONDecoder().decode(
      ResumeRecord.self, from: await DiskFile.open(url, for: .reading).read(count: 128 << 10, at: 0)
    )
  }

  private static func remove(_ url: URL) async {
    _ = try? await DiskFile.run { unlink(try DiskFile.path(of: url)) }
  }
}
