"""Has Linux confine this process and its descendants, for good. subreaper.py runs this file.

Landlock decides which files can be opened, and keeps other processes' memory out of reach. It does
not cover every kind of socket, a file's mode, or another process's limits, so a seccomp filter
allows only the system calls that ordinary programs and compilers need.
"""

import sys

if sys.platform == "linux":
    import errno
    import fcntl
    import os
    import resource
    import socket
    import termios
    from collections.abc import Iterator
    from pathlib import Path
    from typing import Any

    import pyseccomp as seccomp  # type: ignore[import-untyped]
    from py_landlock import AccessFs, Landlock

    _TRUNCATE_ABI, _SIGNAL_ABI = 3, 6
    """The versions of Landlock from which it covers these itself."""
    _SOCKET_TYPE_MASK = 0xF
    _EXECUTABLE = 0o755

    _ALLOWED = """
        read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
        copy_file_range splice close close_range dup dup2 dup3 pipe pipe2 creat ftruncate fsync
        fdatasync fadvise64 flock stat lstat fstat newfstatat statx statfs fstatfs access faccessat
        faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat
        rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat mknod mknodat
        brk mmap munmap mremap mprotect madvise mincore msync membarrier get_mempolicy mbind
        pkey_alloc pkey_free pkey_mprotect clone fork vfork execve execveat exit exit_group wait4
        waitid arch_prctl prctl set_tid_address set_robust_list rseq futex futex_waitv sched_yield
        sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
        sched_get_priority_min getcpu getpriority getrlimit setrlimit getrusage times sysinfo uname
        getrandom getpid getppid gettid getpgrp getpgid getsid getuid geteuid getresuid getgid
        getegid getresgid getgroups capget rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending
        rt_sigsuspend rt_sigtimedwait sigaltstack signalfd4 restart_syscall pause alarm getitimer
        setitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
        timer_create timer_settime timer_gettime timer_delete timerfd_create timerfd_settime
        timerfd_gettime poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
        epoll_pwait epoll_pwait2 eventfd eventfd2 sendto sendmsg recvfrom recvmsg shutdown
        getsockname getpeername getsockopt setsockopt
    """
    # These report success and do nothing, so that copying a file still works. A filter cannot see
    # which file is meant, and one process group can be killed at a stroke, however fast it forks.
    _IGNORED = """
        chown fchown lchown fchownat utime utimes futimesat utimensat setsid setpgid
        setuid setgid setreuid setregid setresuid setresgid
    """
    _UNSUPPORTED = """
        getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
        fallocate
    """
    _MODE_ARGUMENTS = {"chmod": 1, "fchmod": 1, "fchmodat": 2}
    _FCNTLS = (
        *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
        *(fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_GETPIPE_SZ),
        *(fcntl.F_SETPIPE_SZ, fcntl.F_OFD_GETLK, fcntl.F_OFD_SETLK, fcntl.F_OFD_SETLKW),
    )
    _IOCTLS = termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS

    def restrict(
        readable: list[str], writable: list[str], max_file_bytes: int, builds: bool
    ) -> None:
        """A process that `builds` may make files executable, as a linker must."""
        os.umask(0o777 - _EXECUTABLE)
        for limit, wanted in (resource.RLIMIT_FSIZE, max_file_bytes), (resource.RLIMIT_CORE, 0):
            now = resource.getrlimit(limit)[0]
            lower = wanted if now == resource.RLIM_INFINITY else min(now, wanted)
            resource.setrlimit(limit, (lower, lower))
        _restrict_calls(_restrict_files(readable, writable), builds)

    def _restrict_files(readable: list[str], writable: list[str]) -> int:
        """Returns the kernel's version of Landlock."""
        landlock = Landlock(strict=False)
        reading = AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE
        writing = ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.IOCTL_DEV)
        of_a_file = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.EXECUTE | AccessFs.TRUNCATE
        for paths, access in (readable, reading), (writable, writing):
            for path in filter(Path.exists, map(Path, paths)):
                landlock.add_path_rule(path, access=access if path.is_dir() else access & of_a_file)
        landlock.apply()
        return landlock.abi_version

    def _restrict_calls(abi: int, builds: bool) -> None:
        # Told that there is no such call, a C library falls back on an older one.
        calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
        ignore = seccomp.ERRNO(0)
        for action, names in {
            seccomp.ALLOW: _ALLOWED,
            ignore: _IGNORED,
            seccomp.ERRNO(errno.EOPNOTSUPP): _UNSUPPORTED,
            seccomp.ERRNO(errno.EACCES): "socket",
        }.items():
            for name in names.split():
                if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                    calls.add_rule(action, name)
        for name, *conditions in _allowed_if(abi):
            calls.add_rule(seccomp.ALLOW, name, *conditions)
        for name, mode in _MODE_ARGUMENTS.items():
            if builds:
                calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(mode, seccomp.EQ, _EXECUTABLE))
                calls.add_rule(ignore, name, seccomp.Arg(mode, seccomp.NE, _EXECUTABLE))
            else:
                calls.add_rule(ignore, name)
        calls.load()

    def _allowed_if(abi: int) -> Iterator[tuple[Any, ...]]:
        """Calls that are allowed with some arguments only."""

        def equal(argument: int, value: int, mask: int = 2**32 - 1) -> object:
            return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value & mask)

        for name, flags in ("open", 1), ("openat", 2):  # to empty a file, open it for writing
            yield name, equal(flags, 0, os.O_TRUNC)
            yield from ((name, equal(flags, way, os.O_ACCMODE)) for way in (os.O_WRONLY, os.O_RDWR))
        yield from (("fcntl", equal(1, command)) for command in _FCNTLS)
        yield from (("ioctl", equal(1, request)) for request in _IOCTLS)
        for kind in socket.SOCK_STREAM, socket.SOCK_SEQPACKET:  # a datagram could go elsewhere
            yield "socketpair", equal(0, socket.AF_UNIX), equal(1, kind, _SOCKET_TYPE_MASK)
        yield "prlimit64", equal(0, 0)  # its own limits
        if abi >= _TRUNCATE_ABI:
            yield ("truncate",)
        for name in "kill", "tkill", "tgkill":
            yield (name,) if abi >= _SIGNAL_ABI else (name, equal(0, os.getpid()))
