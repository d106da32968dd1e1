@echo off
rem What a host runs for each event, from PowerShell or cmd. It always exits 0.
setlocal
if not "%2"=="guard" goto run
if not defined MEMCORE_HOME set "MEMCORE_HOME=%~dp0.."
if exist "%MEMCORE_HOME%\guarded\global" goto run
if exist "%MEMCORE_HOME%\guarded\in-*" goto run
exit /b 0
:run
set "START=import gc, sys; gc.disable(); sys.path.append(sys.argv[1]); from memcore.hook import main; main(*sys.argv[2:])"
set "PYTHON=@PYTHON@"
if not exist "%PYTHON%" goto search
"%PYTHON%" -I -S -c "%START%" "%~dp0..\lib\@BUILD@" "%~dp0.." %1 2>nul
if "%ERRORLEVEL%"=="0" exit /b 0
:search
call "%~dp0find-python.cmd"
if defined PYTHON "%PYTHON%" -I -S -c "%START%" "%~dp0..\lib\@BUILD@" "%~dp0.." %1 2>nul
exit /b 0
