@echo off
rem The memcore command of one home. It outlives the clone or venv that installed it.
setlocal
if not defined MEMCORE_HOME set "MEMCORE_HOME=%~dp0.."
set "MEMCORE_LAUNCHER=%~f0"
set "PYTHON=@PYTHON@"
if not exist "%PYTHON%" call "%~dp0find-python.cmd"
if not defined PYTHON goto missing
"%PYTHON%" -I -S -c "import sys; sys.path.append(sys.argv.pop(1)); import memcore.cli as c; sys.exit(c.main())" "%~dp0..\lib\@BUILD@" %*
exit /b %ERRORLEVEL%
:missing
echo memcore: found no Python 3.9 or later; install one 1>&2
exit /b 1
