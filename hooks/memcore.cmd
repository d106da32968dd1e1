@echo off
rem The memcore command of one home. It outlives the clone or venv that installed it.
setlocal
if not defined MEMCORE_HOME set "MEMCORE_HOME=%~dp0.."
set "MEMCORE_LAUNCHER=%~f0"
set "PYTHON=@PYTHON@"
if not exist "%PYTHON%" call "%~dp0find-python.cmd"
if not defined PYTHON goto missing
"%PYTHON%" -I -S -c "import gc, sys; gc.disable(); sys.path.append(sys.argv.pop(1)); from memcore.cli import main; gc.freeze(); gc.enable(); sys.exit(main())" "%~dp0..\lib\@BUILD@" %*
exit /b %ERRORLEVEL%
:missing
echo memcore: found no Python 3.9 or later; install one 1>&2
exit /b 1
