@echo off
rem Sets PYTHON to the first interpreter that really works: WorkBuddy's own, then those on PATH.
rem A program in the current folder, which may be a stranger's repository, is never one of them.
set "NoDefaultCurrentDirectoryInExePath=1"
set "PYTHON="
if defined WORKBUDDY_CONFIG_DIR call :bundled "%WORKBUDDY_CONFIG_DIR%"
call :bundled "%USERPROFILE%\.workbuddy"
call :bundled "%USERPROFILE%\.workbuddy-ai"
for %%P in (python3.exe python.exe py.exe) do call :search %%P
exit /b 0

:search
set "FOUND=%~$PATH:1"
if defined FOUND call :try "%FOUND%"
exit /b 0

:bundled
if not exist "%~1\binaries\python\versions" exit /b 0
pushd "%~1\binaries\python\versions"
for /d %%V in (*) do call :try "%~1\binaries\python\versions\%%V\python.exe"
popd
exit /b 0

:try
if defined PYTHON exit /b 0
if not exist "%~1" exit /b 0
"%~1" -I -S -c "import sqlite3, sys; sys.exit(min(sys.version_info[:2], (3, 9)) != (3, 9))" <nul >nul 2>nul
if "%ERRORLEVEL%"=="0" set "PYTHON=%~1"
exit /b 0
