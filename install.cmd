@echo off
rem Double-click to install memcore. It uses WorkBuddy's own Python, or one on PATH.
setlocal
call "%~dp0hooks\find-python.cmd"
if not defined PYTHON goto missing
"%PYTHON%" -I -S "%~dp0memcore" install %*
set "STATUS=%ERRORLEVEL%"
goto end
:missing
echo No Python 3.9 or later was found. Start WorkBuddy once, or install Python, and try again.
set "STATUS=1"
:end
if "%~1"=="" pause
exit /b %STATUS%
