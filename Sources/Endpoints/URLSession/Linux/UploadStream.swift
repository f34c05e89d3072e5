#if URLSession && canImport(FoundationNetworking)
  import Foundation
  import FoundationNetworking

  /// One pass over an upload's pieces.
  ///
  /// Foundation's own file uploads cannot send a range, and cannot start again on a new connection.
  final class UploadStream: InputStream {
    /// Last first, so that a finished piece is popped.
    private var pieces: [Upload.Piece]
    private var offset: Int64 = 0
    private var file: FileHandle?
    private let isRefused: Bool
    private let report: @Sendable (any Error) -> Void

    /// With no pieces at all, the first read fails, which ends the transfer.
    init(_ pieces: [Upload.Piece]?, report: @escaping @Sendable (any Error) -> Void) {
      self.pieces = (pieces ?? []).filter { $0.length > 0 }.reversed()
      isRefused = pieces == nil
      self.report = report
      super.init(data: Data())
    }

    override var hasBytesAvailable: Bool { isRefused || !pieces.isEmpty }

    override func read(_ buffer: UnsafeMutablePointer<UInt8>, maxLength: Int) -> Int {
      do {
        guard let piece = pieces.last else { return isRefused ? -1 : 0 }
        let count = try read(
          piece, into: buffer, count: Int(min(Int64(maxLength), piece.length - offset)))
        offset += Int64(count)
        if offset == piece.length {
          pieces.removeLast()
          (offset, file) = (0, nil)
        }
        return count
      } catch {
        report(error)
        return -1
      }
    }

    private func read(_ piece: Upload.Piece, into buffer: UnsafeMutablePointer<UInt8>, count: Int)
      throws -> Int
    {
      switch piece {
      case .data(let data):
        let start = data.startIndex + Int(offset)
        data.copyBytes(to: buffer, from: start..<start + count)
        return count
      case .spool(let spool):
        return try read(spool.handle, at: spool.url, from: offset, into: buffer, count: count)
      case .file(let url, let range, let isWhole):
        let file = try file ?? FileHandle.reading(url)
        self.file = file
        let start = range.lowerBound + offset
        let count = try read(file, at: url, from: start, into: buffer, count: count)
        // With its last bytes, a server would take the upload of a file that has grown as complete.
        if isWhole, start + Int64(count) == range.upperBound,
          lseek(file.fileDescriptor, 0, SEEK_END) != range.upperBound
        {
          throw DiskFile.changedSize(url)
        }
        return count
      }
    }

    private func read(
      _ file: FileHandle, at url: URL, from start: Int64, into buffer: UnsafeMutablePointer<UInt8>,
      count: Int
    ) throws -> Int {
      let count = try DiskFile.check("read", url) {
        pread(file.fileDescriptor, buffer, count, off_t(start))
      }
      guard count > 0 else { throw DiskFile.changedSize(url) }
      return count
    }
  }
#endif
